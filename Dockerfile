FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN python -m venv /opt/whyscale && /opt/whyscale/bin/pip install --no-cache-dir .

FROM python:3.13-slim
COPY --from=build /opt/whyscale /opt/whyscale
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8642
ENTRYPOINT ["/opt/whyscale/bin/whyscale"]
CMD ["serve", "--address=0.0.0.0"]
