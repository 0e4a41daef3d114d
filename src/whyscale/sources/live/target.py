"""Which cluster to read, and as whom."""

import msgspec


class Target(msgspec.Struct, frozen=True, kw_only=True):
    """kubectl's flags, with kubectl's meanings. An empty one is left to the kubeconfig."""

    kubeconfig: str | None = None
    context: str | None = None
    cluster: str | None = None
    user: str | None = None
    server: str | None = None
    token: str | None = None
    as_user: str | None = None
    as_groups: tuple[str, ...] = ()
    request_timeout: str | None = None
    """Seconds or a Go duration. Zero waits for ever."""
    certificate_authority: str | None = None
    insecure_skip_tls_verify: bool = False
    tls_server_name: str | None = None
    namespace: str | None = None
    """Where to look when listing across the cluster is forbidden. It narrows nothing otherwise."""

    def __repr__(self) -> str:
        """Leaves out the token and the server's URL, which may hold a password."""
        return f"Target(kubeconfig={self.kubeconfig!r}, context={self.context!r}, ...)"
