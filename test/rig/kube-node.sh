# The first process of the test cluster's namespaces. Its arguments are the kernel settings to shield.
set -euo pipefail
[[ $$ == 1 && $(ip -o link | grep -vc ' DOWN ') == 0 ]] || { echo "Start this through kube-cluster.ts."; exit 1; }
repository=$PWD
cd "$TEST_CLUSTER"

mkdir -p settings containerd var/lib var/log
for setting; do
  cat "/proc/sys/$setting" >"settings/${setting//\//.}"
  mount -n --bind "settings/${setting//\//.}" "/proc/sys/$setting"
done
mount -n -t tmpfs tmpfs /run
# containerd syncs every imported layer and every change to a pod, which is slow on a disk.
mount -n -t tmpfs tmpfs containerd
mount -n --bind var/lib /var/lib
mount -n --bind var/log /var/log
mount -n -t tmpfs tmpfs /sys/fs/cgroup
while IFS=: read -r _ controller _; do
  folder=/sys/fs/cgroup/${controller#name=}
  case $controller in
  '') mount -n --mkdir -t cgroup2 cgroup2 "${folder}unified" ;;
  name=*) mount -n --mkdir -t cgroup -o "none,$controller" cgroup "$folder" ;;
  *) mount -n --mkdir -t cgroup -o "$controller" cgroup "$folder" ;;
  esac
done </proc/self/cgroup
# Only now, and only among the cluster's own processes: its mounts are cut off from the host's already.
mount -n --make-rshared /

ip link set lo up
ip address add 10.99.0.1/32 dev lo

# A server that dies ends the cluster, or the tests would wait for it.
trap 'exit 1' TERM
serve() { { "$@" &>"$1.log" </dev/null || tail -n 40 "$1.log"; kill $$; } & }
# Trades memory for less garbage collection in the servers, which are written in Go.
export GOGC=400
export KUBECONFIG=$PWD/admin.json KUBECACHEDIR=$PWD/kubectl
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
(
  serve containerd --config containerd.toml
  serve etcd --data-dir /run/etcd
  serve kube-apiserver --etcd-servers http://127.0.0.1:2379 --watch-cache=false --cert-dir certs \
    --enable-priority-and-fairness=false \
    --bind-address 127.0.0.1 --advertise-address 10.99.0.1 --service-cluster-ip-range 10.96.0.0/24 \
    --token-auth-file tokens.csv --authorization-mode RBAC --service-account-issuer test \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --kubelet-preferred-address-types Hostname --disable-admission-plugins TaintNodesByCondition
  until kubectl get --raw /readyz &>/dev/null; do sleep 1; done
  serve kube-controller-manager --kubeconfig admin.json --leader-elect=false --secure-port 0 \
    --controllers serviceaccount,resourcequota
  serve kube-scheduler --kubeconfig admin.json --leader-elect=false --secure-port 0
  serve kubelet --kubeconfig admin.json --config kubelet.json --hostname-override localhost --node-ip 10.99.0.1
  serve node "$repository/node_modules/.bin/jiti" "$repository/test/rig/kube-policies.ts"
  until kubectl wait --for condition=Ready node/localhost &>/dev/null; do sleep 1; done
  touch ready
) </dev/null &
read -r _ || true
