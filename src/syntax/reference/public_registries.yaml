# The registries that are known to be outside any air gap. A port does not count.
# An entry is safe only if no site can run a registry of its own under that name, so a whole domain is listed only if
# all of it is one service. Anything else belongs in the setting `outside`.

# Domains, with their subdomains, whose hosts serve many publishers. A root on one of these does not make the rest of
# its host reachable, and a name on one is taken for an image wherever it stands.
shared:
  - docker.io
  - ecr.aws
  - gcr.io
  - ghcr.io
  - icr.io
  - k8s.io
  - mcr.microsoft.com
  - nvcr.io
  - pkg.dev
  - quay.io
  - redhat.com
  - redhat.io
  - registry.gitlab.com

# The clouds, and services that give each customer a host.
patterns:
  - "*.azurecr.io"
  - "*.azurecr.cn"
  - "*.azurecr.us"
  - "*.dkr.ecr.*.amazonaws.com"
  - "*.dkr.ecr.*.amazonaws.com.cn"
  - "*.dkr.ecr-fips.*.amazonaws.com"
  - "*.dkr-ecr.*.on.aws"
  - "*.ocir.io"
  - "ocir.*.oci.oraclecloud.com"
  - "registry.*.aliyuncs.com"
  - "*.cr.aliyuncs.com"
  - "*.tencentyun.com"
  - "*.tencentcloudcr.com"
  - "swr.*.myhuaweicloud.com"
  - "*.cr.volces.com"
  - "rg.*.scw.cloud"
  - "*.container-registry.ovh.net"
  - "*.vultrcr.com"
  - "*.jfrog.io"
  - "*.cloudsmith.io"
  - "*.scarf.sh"
  - "*.daocloud.io"

hosts:
  # Hosted registries
  - codeberg.org
  - code.forgejo.org
  - data.forgejo.org
  - cr.yandex
  - dhi.io
  - docker.pkg.github.com
  - registry.digitalocean.com
  - registry.fly.io
  - registry.heroku.com
  - registry.replicated.com
  - proxy.replicated.com
  - ttl.sh
  # Operating systems and platforms
  - cgr.dev
  - container-registry.oracle.com
  - dp.apps.rancher.io
  - factory.talos.dev
  - registry.centos.org
  - registry.ci.openshift.org
  - quay-proxy.ci.openshift.org
  - registry.fedoraproject.org
  - registry.opensuse.org
  - registry.rancher.com
  - registry.suse.com
  - rocks.canonical.com
  - registry.jujucharms.com
  - registry1.dso.mil
  - projects.registry.vmware.com
  - projects.packages.broadcom.com
  - registry.tanzu.vmware.com
  # Vendors and projects
  - containers.intersystems.com
  - container.repository.cloudera.com
  - cr.agentgateway.dev
  - cr.fluentbit.io
  - cr.jaegertracing.io
  - cr.kagent.dev
  - cr.kgateway.dev
  - cr.weaviate.io
  - docker.dragonflydb.io
  - docker.elastic.co
  - docker.enterprisedb.com
  - docker.flipt.io
  - docker.getcollate.io
  - docker.gitea.com
  - docker.litellm.ai
  - docker.redpanda.com
  - docker.stackable.tech
  - docker.umami.is
  - docker-registry.nginx.com
  - docker-registry.wikimedia.org
  - downloads.unstructured.io
  - gitlab-registry.cern.ch
  - oci.stackable.tech
  - private-registry.nginx.com
  - registry.aquasec.com
  - registry.camunda.cloud
  - registry.cern.ch
  - registry.crowdstrike.com
  - registry.datadoghq.com
  - registry.developers.crunchydata.com
  - registry.crunchydata.com
  - registry.goharbor.io
  - registry.istio.io
  - registry.min.dev
  - registry.mirantis.com
  - registry.ollama.ai
  - registry.opensource.zalan.do
  - registry.scontain.com
  - registry.twistlock.com
  - registry-auth.twistlock.com
  - xpkg.upbound.io

# A host that serves another's images under the same paths. Each is outside too.
aliases:
  cr.l5d.io: ghcr.io
  docker.n8n.io: docker.io
  k8s.gcr.io: registry.k8s.io
  lscr.io: ghcr.io
  mirror.gcr.io: docker.io
  oci.external-secrets.io: ghcr.io
  reg.kyverno.io: ghcr.io
  registry-1.docker.io: docker.io
  registry.access.redhat.com: registry.redhat.io
  registry.hub.docker.com: docker.io
  xpkg.crossplane.io: ghcr.io
