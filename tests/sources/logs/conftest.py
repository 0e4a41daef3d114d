import pytest

from whyscale.sources.logs import read_logs


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads each text, or bytes, as a file of its own."""
    folder = tmp_path_factory.mktemp("logs")

    def read(*contents, **options):
        paths = [folder / str(index) for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_logs([str(path) for path in paths], **options)

    return read
