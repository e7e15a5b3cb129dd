#!/bin/sh
# The service is neither started nor restarted: the vehicle may be in the water.
set -e
getent passwd reefnode >/dev/null ||
  useradd --system --user-group --home-dir /var/lib/reefnode --shell /usr/sbin/nologin reefnode
install -d -o reefnode -g reefnode -m 750 /var/lib/reefnode
if [ -d /run/systemd/system ]; then systemctl daemon-reload; fi
