"""The three controllers' verdicts, joined into ranked causes."""
