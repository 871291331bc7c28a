# docker build -t netconfbench .         the orchestrator, with the embedded lab
# netconfbench images [TARGET]...        any target, under the tag that a run looks for
# See docs/air-gap.md. BASE is Debian 12, or an image made from it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS python
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 iproute2 procps \
    && rm -rf /var/lib/apt/lists/*

FROM python AS network
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
    && apt-get install -y --no-install-recommends frr nftables iptables conntrack python3-regex \
    && rm -rf /var/lib/apt/lists/* \
    && usermod --append --groups frrvty root

# Behind a mirror, give PIP_INDEX_URL, and put its authority's certificate in build-ca.pem.
FROM python AS installer
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv ca-certificates busybox-static \
    && python3 -m venv /opt/venv
COPY orchestrator/py.typed build-ca.pe[m] /src/
RUN [ ! -f /src/build-ca.pem ] || cat /src/build-ca.pem >>/etc/ssl/certs/ca-certificates.crt
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt

# A router, host or switch of the GNS3 lab. GNS3 makes every node privileged; ours keeps only the
# capabilities that FRR will not start without.
FROM network AS router
COPY orchestrator/__init__.py orchestrator/errors.py /opt/netconfbench/orchestrator/
COPY orchestrator/rpc /opt/netconfbench/orchestrator/rpc
COPY orchestrator/ios /opt/netconfbench/orchestrator/ios
COPY orchestrator/router /opt/netconfbench/orchestrator/router
COPY orchestrator/lab /opt/netconfbench/orchestrator/lab
RUN python3 -m compileall -q /opt/netconfbench
ENV PYTHONPATH=/opt/netconfbench LC_ALL=C.UTF-8 TZ=UTC
ENTRYPOINT ["setpriv", "--no-new-privs", "--inh-caps=-all", \
    "--bounding-set=-all,+sys_admin,+net_admin,+net_raw,+net_bind_service,+setgid,+setuid,+chown,+dac_override", \
    "python3", "-m", "orchestrator.lab.gns3.inside.service"]

FROM installer AS gns3-packages
ARG PIP_INDEX_URL
ARG GNS3_VERSION=2.2.61
RUN pip install "gns3-server==${GNS3_VERSION}"

FROM python AS gns3-server
COPY --from=gns3-packages /bin/busybox /usr/local/bin/busybox-static
COPY --from=gns3-packages /opt/venv /opt/venv
COPY orchestrator/lab/gns3/inside/relay.py orchestrator/lab/gns3/inside/keeper.py /opt/netconfbench/
# The server needs the Docker client only to give root's files to root, and to offer a root shell in each
# node on a port with no login. We want neither.
RUN ln -s /bin/true /usr/local/bin/docker && chmod +x /opt/netconfbench/relay.py
ENV PATH=/opt/venv/bin:$PATH LC_ALL=C.UTF-8
VOLUME /state
ENTRYPOINT ["python3", "-I", "/opt/netconfbench/keeper.py"]

FROM installer AS agent-packages
ARG PIP_INDEX_URL
COPY requirements.lock /src/
RUN pip install --constraint /src/requirements.lock \
    bm25s jinja2 jsonschema pydantic pyyaml regex

# The built-in model agents. It holds no task, and so no solution.
FROM python AS agent
COPY --from=agent-packages /opt/venv /opt/venv
COPY orchestrator /opt/netconfbench/orchestrator
RUN rm /opt/netconfbench/orchestrator/task/template.yaml && python3 -m compileall -q /opt/netconfbench
ENV PATH=/opt/venv/bin:$PATH PYTHONPATH=/opt/netconfbench LC_ALL=C.UTF-8
USER 65534:65534

FROM installer AS orchestrator-packages
ARG DEBIAN_FRONTEND=noninteractive
ARG PIP_INDEX_URL
ARG HF_ENDPOINT
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
COPY pyproject.toml requirements.lock /src/
RUN python3 -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
        </src/pyproject.toml >/src/dependencies \
    && pip install --no-compile --constraint /src/requirements.lock --requirement /src/dependencies \
    && python3 -m compileall -q -j 0 -x ansible_collections /opt/venv
COPY README.md LICENSE Dockerfile hatch_build.py /src/
COPY pipelines /src/pipelines
COPY playbooks /src/playbooks
COPY tasks /src/tasks
COPY netconfbench /src/netconfbench
COPY orchestrator /src/orchestrator
RUN pip wheel --wheel-dir /wheel --no-deps /src \
    && pip install --constraint /src/requirements.lock "$(echo /wheel/*.whl)[gns3]" \
    && HF_HOME=/opt/models HF_HUB_DISABLE_XET=1 python3 -m orchestrator.evaluation.embedding \
    && chmod -R a+rX /opt/models

FROM network AS orchestrator
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update && apt-get install -y --no-install-recommends mount && rm -rf /var/lib/apt/lists/*
COPY --from=orchestrator-packages /opt/venv /opt/venv
COPY --from=orchestrator-packages /opt/models /opt/models
RUN useradd --create-home --uid 1000 bench && install -d -o bench -g bench /work
ENV PATH=/opt/venv/bin:$PATH HF_HOME=/opt/models HF_HUB_OFFLINE=1 LC_ALL=C.UTF-8
USER bench
WORKDIR /work
ENTRYPOINT ["netconfbench"]
CMD ["--help"]
