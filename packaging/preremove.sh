#!/bin/sh
# The surveys in /var/lib/reefnode are kept, with their owner, even by a purge.
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then systemctl disable --now reefnode.service; fi
