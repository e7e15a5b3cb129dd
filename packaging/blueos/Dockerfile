# The BlueOS extension. `make dist` fills the build context: see docs/install.md.
FROM scratch
ARG TARGETARCH
ARG VERSION=0.0.0
COPY reefnode-linux-$TARGETARCH /reefnode

LABEL version="$VERSION"
LABEL type="device-integration"
LABEL tags='["mapping", "navigation", "data-collection"]'
LABEL requirements="core >= 1.1"
# The host's network reaches the autopilot. The device rules admit serial ports
# (ttyS, ttyACM, ttyUSB, ttyAMA) and cameras, plugged in at any time. An ascent
# without a position needs the node for up to 80 s.
LABEL permissions='{"StopTimeout": 90, "HostConfig": {"NetworkMode": "host", \
"Binds": ["/usr/blueos/extensions/reefnode:/var/lib/reefnode", "/dev:/dev"], \
"DeviceCgroupRules": ["c 4:* rw", "c 166:* rw", "c 188:* rw", "c 204:* rw", "c 81:* rw"], \
"RestartPolicy": {"Name": "unless-stopped"}}}'

WORKDIR /var/lib/reefnode
ENTRYPOINT ["/reefnode", "run", "reef.site", "--config", "reefnode.toml"]
# BlueOS finds the console by /register_service, and reaches it through a proxy.
CMD ["--console", "0.0.0.0:8642", "--console-token", "console.token", "--console-host", "blueos.local,192.168.2.2"]
