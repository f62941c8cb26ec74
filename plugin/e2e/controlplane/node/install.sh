#!/usr/bin/env bash
# Installs the programs of a Node and builds its one image. What is there already is kept.
#   install.sh PREFIX RELEASE IMAGE
set -euo pipefail
prefix=$1 release=$2 image=$3
export PATH=$PATH:/usr/sbin

# kube-router enforces the NetworkPolicies.
kube_router=github.com/cloudnativelabs/kube-router/v2/cmd/kube-router@v2.1.0

install_packages() {
  hash ip iptables ipset conntrack socat 2>/dev/null && ldconfig -p | grep libyajl >/dev/null && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    iproute2 iptables ipset conntrack socat libyajl2
}

# These are unpacked and not installed, so that the machine gains no service.
unpack_runtime() {
  local scratch
  scratch=$(mktemp -d)
  apt-get update -qq
  (cd "$scratch" && apt-get download -qq containerd crun busybox-static)
  for deb in "$scratch"/*.deb; do dpkg -x "$deb" "$scratch/root"; done
  find "$scratch/root" -type f -path '*/bin/*' -exec cp -t "$prefix/bin" {} +
  rm -r "$scratch"
}

# The image is busybox and CoreDNS, in the format of `docker save`.
build_image() {
  local scratch root digest
  scratch=$(mktemp -d)
  root=$scratch/root
  mkdir -p "$root"/{bin,etc,tmp,www}
  cp "$prefix/bin/busybox" "$prefix/bin/coredns" "$root/bin"
  for applet in $("$prefix/bin/busybox" --list); do
    [[ $applet == busybox ]] || ln -s busybox "$root/bin/$applet"
  done
  echo ok >"$root/www/index.html"
  echo 'root:x:0:0::/:/bin/sh' >"$root/etc/passwd"
  tar -C "$root" -cf "$scratch/layer.tar" .
  digest=$(sha256sum "$scratch/layer.tar" | cut -d' ' -f1)
  cat >"$scratch/config.json" <<JSON
{"architecture": "$(go env GOHOSTARCH)", "os": "linux", "config": {"Env": ["PATH=/bin"], "Cmd": ["sleep", "infinity"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$digest"]}}
JSON
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$image\"], \"Layers\": [\"layer.tar\"]}]" >"$scratch/manifest.json"
  tar -C "$scratch" -cf "$prefix/image.part" layer.tar config.json manifest.json
  mv "$prefix/image.part" "$prefix/image.tar"
  rm -r "$scratch"
}

install_packages
[[ -x $prefix/bin/kubelet ]] ||
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "kubernetes-node=$release" cni-plugins coredns
[[ -x $prefix/bin/containerd ]] || unpack_runtime
[[ -x $prefix/bin/kube-router ]] || GOBIN=$prefix/bin CGO_ENABLED=0 go install "$kube_router"
[[ -f $prefix/image.tar ]] || build_image
