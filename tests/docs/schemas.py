"""The JSON Schemas in docs/schemas. `make schemas` runs this file to write them."""

import json
from pathlib import Path

import whyscale
from whyscale.render.data import schema_of

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"
DOCUMENTS = {
    "explain": whyscale.Explanation,
    "fix": whyscale.FixPlan,
    "what-if": whyscale.Comparison,
    "check": whyscale.CheckResult,
    "defrag": whyscale.DefragPlan,
    "simulate": whyscale.Simulation,
    "logs": whyscale.LogSummary,
    "all-contexts": whyscale.Fleet,
}


def published(command):
    return json.loads((FOLDER / f"{command}.json").read_text())


if __name__ == "__main__":
    for command, document in DOCUMENTS.items():
        (FOLDER / f"{command}.json").write_text(json.dumps(schema_of(document), indent=1) + "\n")
