#!/usr/bin/env bash
# Process 1 of a Node's own network, mount, PID, UTS and IPC namespaces. It makes them
# look like a machine, prints "sealed", and ends when its input does. The kernel then ends
# every process of the Node and drops its mounts, links and firewall rules.
#   seal.sh NAME
set -euo pipefail
[[ $$ == 1 ]] || { echo 'seal.sh runs only in namespaces of its own' >&2; exit 1; }

# Whatever a Node writes stays in memory.
mount --make-rprivate /
for path in /run /var/lib /var/log; do mount -t tmpfs tmpfs "$path"; done
mount --make-rshared /

# The machine's cgroups become read-only, so resource limits are not enforced.
! mountpoint -q /sys/fs/cgroup/unified || umount /sys/fs/cgroup/unified # crun refuses hybrid cgroups
for group in /sys/fs/cgroup /sys/fs/cgroup/*/; do
  ! mountpoint -q "$group" || mount -o remount,bind,ro "$group"
done

# The kubelet insists on these machine-wide settings. It gets plain files that say so.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=$(mktemp -p /run)
  echo "${setting#*=}" >"$file"
  [[ ! -e /proc/sys/${setting%=*} ]] || mount --bind "$file" "/proc/sys/${setting%=*}"
done

hostname "$1"
ip link set lo up

# These two belong to the network namespace.
echo 1 >/proc/sys/net/ipv4/ip_forward
[[ -d /proc/sys/net/bridge ]] || { echo 'the kernel lacks br_netfilter; run: modprobe br_netfilter' >&2; exit 1; }
echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables

echo sealed
cat >/dev/null
exit 0
