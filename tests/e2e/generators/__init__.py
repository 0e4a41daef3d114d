"""Random objects that a real API server accepts, and the seed that they come from."""

import os
import random
import secrets


class Dice(random.Random):
    def one(self, *options):
        return self.choice(options)

    def odds(self, probability):
        return self.random() < probability

    def some(self, options, low=1, high=2):
        return self.sample(list(options), min(len(options), self.randint(low, high)))

    def fields(self, probability, **makers):
        """Each field is made, or left out, on its own."""
        return {name: make() for name, make in makers.items() if self.odds(probability)}


def batches(usual_cases, size):
    """A seed for each batch of this run. A batch is the same whatever the number of cases, which is rounded up."""
    seed = os.environ.get("WHYSCALE_E2E_SEED") or str(secrets.randbelow(10**9))
    count = -(-int(os.environ.get("WHYSCALE_E2E_CASES") or usual_cases) // size)
    print(f"To repeat this run: WHYSCALE_E2E_SEED={seed} WHYSCALE_E2E_CASES={count * size}")
    return [f"{seed}/{position}" for position in range(count)]


def thing(api_version, kind, name, namespace=None, metadata=None, **fields):
    identity = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": identity | (metadata or {})} | fields
