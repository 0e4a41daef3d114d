"""Classes, volumes, claims, capacities and attach limits."""

from tests.e2e.generators import thing
from tests.e2e.generators.pods import ZONES
from tests.support.builders import HOSTNAME, YESTERDAY, ZONE

_API = "storage.k8s.io/v1"
_DRIVER, _TRACKED, _EBS, _GCE = "disk.example.com", "lvm.example.com", "ebs.csi.aws.com", "pd.csi.storage.gke.io"
_BOUND = {"pv.kubernetes.io/bind-completed": "yes"}


class Storage:
    """`objects` grows as pods ask for volumes."""

    def __init__(self, dice, nodes):
        self.dice, self.nodes, self.claims = dice, nodes, {}
        self.objects = [*self._classes(), *self._capacities(), *self._free_volumes(), *self._limits()]
        for position in range(dice.randint(0, 3)):
            volume = self._volume(f"left-{position}", "zonal", "1Gi", "Released")
            attachment = {"attacher": _DRIVER, "nodeName": dice.choice(nodes)}
            attachment["source"] = {"persistentVolumeName": f"left-{position}"}
            self.objects += [volume, thing(_API, "VolumeAttachment", f"left-{position}", spec=attachment)]

    def volumes(self, namespace, running):
        """For one pod. One that is running has only claims that are bound."""
        dice, made = self.dice, []
        kinds = [self._bound, self._bound, self._shared, self._inline]
        kinds += [] if running else [self._waiting, self._waiting, self._waiting, self._broken]
        usual = dice.choice(kinds)
        for _ in range(dice.one(1, 1, 2, 3)):
            if (source := dice.one(usual, usual, dice.choice(kinds))(namespace)) not in made:
                made.append(source)
        return [{"name": f"volume-{position}"} | source for position, source in enumerate(made)]

    def _classes(self):
        zones = [{"matchLabelExpressions": [{"key": ZONE, "values": self.dice.some(ZONES)}]}]
        late = {"volumeBindingMode": "WaitForFirstConsumer"}
        yield thing(_API, "StorageClass", "local", provisioner="kubernetes.io/no-provisioner", **late)
        yield thing(_API, "StorageClass", "zonal", provisioner=_DRIVER, allowedTopologies=zones, **late)
        yield thing(_API, "StorageClass", "tracked", provisioner=_TRACKED, **late)
        yield thing(_API, "StorageClass", "in-tree", provisioner="kubernetes.io/aws-ebs", **late)
        yield thing(_API, "StorageClass", "immediate", provisioner=_DRIVER)
        yield thing(_API, "CSIDriver", _TRACKED, spec={"storageCapacity": self.dice.odds(0.9)})

    def _capacities(self):
        dice = self.dice
        for position in range(dice.randint(1, 5)):
            where = dice.one({ZONE: dice.choice(ZONES)}, {HOSTNAME: dice.choice(self.nodes)}, {})
            fields = dice.fields(0.9, nodeTopology=lambda at=where: {"matchLabels": at}, capacity=self._size)
            fields |= dice.fields(0.3, maximumVolumeSize=self._size)
            yield thing(_API, "CSIStorageCapacity", f"room-{position}", "shop", storageClassName="tracked", **fields)

    def _free_volumes(self):
        """No two are the same size: upstream chooses among equals in the order of a map."""
        dice = self.dice
        for size in dice.sample(range(2, 40), dice.randint(6, 14)):
            phase = dice.one(*["Available"] * 9, "Released")
            volume = self._volume(f"free-{size}", dice.one(*["local"] * 4, "tracked", "zonal"), f"{size}Gi", phase)
            volume["metadata"]["labels"] = {"speed": dice.one("fast", "slow")}
            volume["spec"] |= {"accessModes": ["ReadWriteOnce", *dice.some(["ReadWriteMany"], 0, 1)]}
            volume["spec"] |= dice.fields(0.1, volumeMode=lambda: "Block") | dice.fields(0.9, nodeAffinity=self._place)
            yield volume

    def _limits(self):
        for name in self.nodes:
            drivers = [
                {"name": driver, "nodeID": name}
                | self.dice.fields(0.7, allocatable=lambda: {"count": self.dice.randint(0, 4)})
                for driver in self.dice.some([_DRIVER, _TRACKED, _EBS, _GCE], 2, 4)
            ]
            if self.dice.odds(0.7):
                yield thing(_API, "CSINode", name, spec={"drivers": drivers})

    def _size(self):
        return self.dice.one("1Gi", "5Gi", "10Gi", "20Gi")

    def _place(self):
        key, values = self.dice.one((ZONE, ZONES), (HOSTNAME, self.nodes))
        expression = {"key": key, "operator": "In", "values": self.dice.some(values)}
        return {"required": {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}}

    def _volume(self, name, storage_class, size, phase, source=None):
        spec = {"storageClassName": storage_class, "capacity": {"storage": size}, "accessModes": ["ReadWriteOnce"]}
        source = source or {"csi": {"driver": _DRIVER, "volumeHandle": name}}
        return thing("v1", "PersistentVolume", name, spec=spec | source, status={"phase": phase})

    def _claim(self, namespace, storage_class, phase="Pending", metadata=None, **spec):
        name = f"claim-{len(self.objects)}"
        usual = {"storageClassName": storage_class, "accessModes": ["ReadWriteOnce"]}
        spec = usual | {"resources": {"requests": {"storage": self._size()}}} | spec
        claim = thing("v1", "PersistentVolumeClaim", name, namespace, metadata, spec=spec, status={"phase": phase})
        self.objects.append(claim)
        return {"persistentVolumeClaim": {"claimName": name}}

    def _bound(self, namespace):
        dice, name = self.dice, f"bound-{len(self.objects)}"
        source = dice.one(None, None, None, self._cloud_disk(name), {"nfs": {"server": "nfs", "path": "/"}})
        volume = self._volume(name, "zonal", "20Gi", "Bound", source)
        volume["spec"] |= dice.fields(0.35, nodeAffinity=self._place)
        if dice.odds(0.35):
            key = dice.one(ZONE, "failure-domain.beta.kubernetes.io/zone")
            volume["metadata"]["labels"] = {key: "__".join(dice.some(ZONES))}
        self.objects.append(volume)
        modes = [dice.one("ReadWriteOnce", "ReadWriteOnce", "ReadWriteOncePod")]
        used = self._claim(namespace, "zonal", "Bound", {"annotations": _BOUND}, volumeName=name, accessModes=modes)
        self.claims.setdefault(namespace, []).append(used)
        return used

    def _shared(self, namespace):
        return self.dice.choice(self.claims[namespace]) if namespace in self.claims else self._bound(namespace)

    def _waiting(self, namespace):
        dice, storage_class = self.dice, self.dice.one("local", "local", "tracked", "tracked", "zonal", "in-tree")
        wishes = dice.fields(
            0.12,
            selector=lambda: {"matchLabels": {"speed": "fast"}},
            volumeMode=lambda: "Block",
            accessModes=lambda: ["ReadWriteMany"],
        )
        selected = dice.fields(0.1, annotations=lambda: {"volume.kubernetes.io/selected-node": dice.choice(self.nodes)})
        used = self._claim(namespace, storage_class, metadata=selected, **wishes)
        if dice.odds(0.12):
            name = used["persistentVolumeClaim"]["claimName"]
            reserved = self._volume(f"for-{name}", storage_class, "20Gi", "Available")
            reserved["spec"] |= {"claimRef": {"namespace": namespace, "name": name}, "nodeAffinity": self._place()}
            self.objects.append(reserved)
        return used

    def _broken(self, namespace):
        leaving = {"deletionTimestamp": YESTERDAY, "finalizers": ["example.com/hold"]}
        template = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        return self.dice.one(
            lambda: {"persistentVolumeClaim": {"claimName": "absent"}},
            lambda: {"ephemeral": {"volumeClaimTemplate": {"spec": template}}},
            lambda: self._claim(namespace, self.dice.one("immediate", "absent", "")),
            lambda: self._claim(namespace, "zonal", metadata=leaving),
            lambda: self._claim(namespace, "zonal", volumeName="promised"),
            lambda: self._claim(
                namespace, "zonal", self.dice.one("Bound", "Lost"), {"annotations": _BOUND}, volumeName="gone"
            ),
        )()

    def _cloud_disk(self, family="inline"):
        use, name = {"readOnly": self.dice.odds(0.5)}, f"{family}-{self.dice.randint(1, 2)}"
        return self.dice.one(
            {"gcePersistentDisk": {"pdName": name} | use},
            {"awsElasticBlockStore": {"volumeID": f"vol-{name}"} | use},
        )

    def _inline(self, _namespace):
        dice, use = self.dice, {"readOnly": self.dice.odds(0.5)}
        return dice.one(
            self._cloud_disk(),
            self._cloud_disk(),
            {"iscsi": {"targetPortal": "san:3260", "iqn": "iqn.2001-04.com.example:disk", "lun": 0} | use},
            {"rbd": {"monitors": dice.some(["one", "two"]), "image": "disk"} | use},
        )
