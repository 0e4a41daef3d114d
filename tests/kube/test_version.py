import pytest

from whyscale.cluster.versions import Since
from whyscale.kube.version import Version

FORMS = {
    "1.34": "1.34",
    "v1.34.0": "1.34.0",
    "v1.29.4-gke.1043002": "1.29.4",
    "v1.30.2+k3s1": "1.30.2",
    "1.28+": "1.28",
}


@pytest.mark.parametrize(("text", "plain"), FORMS.items())
def test_forms(text, plain):
    assert str(Version.parse(text)) == plain


@pytest.mark.parametrize("text", ["", "1", "latest", "1.x", "1.2.3.4"])
def test_what_is_no_version_is_refused(text):
    with pytest.raises(ValueError, match="not a version"):
        Version.parse(text)


def test_a_bare_minor_is_its_newest_patch():
    assert Version.parse("1.9.50") < Version.parse("1.9") < Version.parse("1.10.0")


@pytest.mark.parametrize(
    ("version", "has"), [("1.35.0", True), ("1.34.9", False), ("1.33.3", False), ("1.33.4", True), ("1.33", True)]
)
def test_a_backport_reaches_only_its_own_line(version, has):
    assert (Version.parse(version) in Since("1.35", "1.33.4")) is has
