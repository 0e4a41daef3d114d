"""Works out a cluster's settings from the settings file, its own objects, and the provider's and version's defaults."""

from whyscale.cluster.config import Config
from whyscale.cluster.settings import Settings
from whyscale.kube.inventory import Inventory


def discover(inventory: Inventory, config: Config) -> Settings:
    raise NotImplementedError
