"""KEDA's own part: to and from zero, pauses and fallback. Between its bounds, the HPA that it makes decides."""
