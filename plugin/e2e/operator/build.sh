#!/usr/bin/env bash
# Builds the ECK operator, and images in which the stand-in plays Elasticsearch, Kibana and Logstash.
#   build.sh DIR VERSION...
# It leaves DIR/operator, DIR/crds.yaml and DIR/images.tar, in the format of `docker save`.
set -euo pipefail
out=$1
shift
cd "$(dirname "$0")"
export CGO_ENABLED=0

module=github.com/elastic/cloud-on-k8s/v3
go build -ldflags='-s -w' -o "$out/operator" "$module/cmd"
cp "$(go list -m -f '{{.Dir}}' "$module")/config/crds/v1/all-crds.yaml" "$out/crds.yaml"

root=$out/root
mkdir -p "$root"/{bin,usr/bin}
go -C .. build -ldflags='-s -w' -o "$root/bin/standin" ./standin
for name in bin/{bash,elasticsearch,kibana,logstash} usr/bin/env; do ln -s /bin/standin "$root/$name"; done

cd "$out"
tar -C root -cf layer.tar .
digest=$(sha256sum layer.tar | cut -d' ' -f1)
entries=()
for product in elasticsearch kibana logstash; do
  cat >"$product.json" <<JSON
{"architecture": "$(go env GOHOSTARCH)", "os": "linux",
 "config": {"User": "1000", "Env": ["PATH=/bin"], "Entrypoint": ["/bin/$product"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$digest"]}}
JSON
  tags=$(printf "\"docker.elastic.co/$product/$product:%s\"," "$@")
  entries+=("{\"Config\": \"$product.json\", \"RepoTags\": [${tags%,}], \"Layers\": [\"layer.tar\"]}")
done
(IFS=, && echo "[${entries[*]}]") >manifest.json
tar -cf images.tar layer.tar {manifest,elasticsearch,kibana,logstash}.json
