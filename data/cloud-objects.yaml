# Which Kubernetes objects make cloud resources or name a cloud identity. Where no workload maps one, it is reported as
# unchecked. Each entry is a glob of GROUP/Kind, as the project's own manifests and CRDs spell it.
objects:
  # AWS Controllers for Kubernetes, eksctl and OpenShift's credential operator
  - kinds: ["*.services.k8s.aws/*", services.k8s.aws/AdoptedResource, eksctl.io/*]
  # Cluster API
  - kinds:
      - infrastructure.cluster.x-k8s.io/AWS*
      - infrastructure.cluster.x-k8s.io/ROSA*
      - infrastructure.cluster.x-k8s.io/Azure*
      - controlplane.cluster.x-k8s.io/AWS*
      - controlplane.cluster.x-k8s.io/ROSA*
      - bootstrap.aws.infrastructure.cluster.x-k8s.io/*
  # Its class or its infrastructure may live elsewhere.
  - { kinds: [cluster.x-k8s.io/Cluster], if_field: [spec.topology, spec.infrastructureRef.kind=AWS*, spec.infrastructureRef.kind=Azure*] }
  # Crossplane and Upbound
  - kinds: ["*aws.upbound.io/*", "*aws.m.upbound.io/*", "*azure.upbound.io/*", "*azure.m.upbound.io/*", "*azuread.upbound.io/*", tf.upbound.io/Workspace]
  - kinds: ["*aws.crossplane.io/*", "*azure.crossplane.io/*"]
  # A claim or composite, whose Composition may live elsewhere.
  - { kinds: ["*/*"], if_field: [spec.compositionRef, spec.compositionSelector, spec.crossplane] }
  # Azure Service Operator, and Karpenter on both clouds
  - kinds: ["*.azure.com/*", karpenter.k8s.aws/*, eks.amazonaws.com/NodeClass]
  # Other tools that make clusters, machines or whole stacks
  - kinds: [kops.k8s.io/Cluster, hive.openshift.io/ClusterDeployment, hypershift.openshift.io/HostedCluster, infra.contrib.fluxcd.io/Terraform]
  - { kinds: [machine.openshift.io/MachineSet], if_field: [spec.template.spec.providerSpec.value.kind=AWS*, spec.template.spec.providerSpec.value.kind=Azure*] }
  # Identities and secret stores
  - kinds: [aadpodidentity.k8s.io/AzureIdentity, iamauthenticator.k8s.aws/IAMIdentityMapping]
  - { kinds: [cert-manager.io/*Issuer], if_field: [spec.acme.solvers.dns01.route53.role] }
  - { kinds: [secrets-store.csi.x-k8s.io/SecretProviderClass], if_field: [spec.provider=aws, spec.provider=azure] }
  - { kinds: [external-secrets.io/*SecretStore], if_field: [spec.provider.aws, spec.provider.azurekv] }

# These fit a glob above, and make no call.
inert:
  - infrastructure.cluster.x-k8s.io/AWSManagedCluster
  - infrastructure.cluster.x-k8s.io/AWSManagedClusterTemplate
  - infrastructure.cluster.x-k8s.io/AWSClusterControllerIdentity
  - infrastructure.cluster.x-k8s.io/AWSClusterStaticIdentity
  - infrastructure.cluster.x-k8s.io/AzureManagedCluster
  - infrastructure.cluster.x-k8s.io/AzureManagedClusterTemplate

# A ServiceAccount with one of these names a cloud identity.
annotations: [eks.amazonaws.com/role-arn, azure.workload.identity/client-id]

# A release of one of these charts makes such objects: k0rdent's and Giant Swarm's clusters.
charts: [aws-eks, aws-hosted-cp, aws-standalone-cp, azure-aks, azure-hosted-cp, azure-standalone-cp, cluster-aws]

# Where other kinds give a service account a role that exists already.
accounts:
  - kind: eks.services.k8s.aws/PodIdentityAssociation
    each: spec
    name: serviceAccount
    namespace: namespace
    role: roleARN
    role_object: roleRef.from.name
    target_role: targetRoleARN
    is_association: true
  - kind: eks.aws.upbound.io/PodIdentityAssociation
    each: spec.forProvider
    name: serviceAccount
    namespace: namespace
    role: roleArn
    target_role: targetRoleArn
    is_association: true
  - { kind: eksctl.io/ClusterConfig, each: iam.serviceAccounts, name: metadata.name, namespace: metadata.namespace, role: attachRoleARN }
  - { kind: eksctl.io/ClusterConfig, each: addons, role: serviceAccountRoleARN }
  - kind: eksctl.io/ClusterConfig
    each: iam.podIdentityAssociations
    name: serviceAccountName
    namespace: namespace
    role: roleARN
    target_role: targetRoleARN
    is_association: true
  - kind: eksctl.io/ClusterConfig
    each: addons.podIdentityAssociations
    name: serviceAccountName
    role: roleARN
    target_role: targetRoleARN
    is_association: true

# The kinds that make an IAM role, and the fields that name it. A service account's role of that name need not exist yet.
roles:
  iam.services.k8s.aws/Role: [spec.name]
  iam.aws.upbound.io/Role: [metadata.name, metadata.annotations.crossplane.io/external-name]
  iam.aws.crossplane.io/Role: [metadata.name, metadata.annotations.crossplane.io/external-name]
  eksctl.io/ClusterConfig: [iam.serviceAccounts.roleName, iam.podIdentityAssociations.roleName]

# A file that cannot be parsed matters if an apiVersion in it holds one of these,
groups:
  - services.k8s.aws
  - eksctl.io
  - cloudcredential.openshift.io
  - infrastructure.cluster.x-k8s.io
  - .upbound.io
  - aws.crossplane.io
  - azure.crossplane.io
  - .azure.com
  - karpenter.k8s.aws
  - kops.k8s.io
# or if it holds all of one of these.
signs:
  - ["mapRoles:"]
  - ["INFRASTRUCTURE_PROVIDER:"]
  - ["baseDomain:", "platform:"]
  - [SecretStore, "provider:", "aws:"]
  - [SecretStore, "provider:", "azurekv:"]
  - [AWSTemplateFormatVersion]
  - [deploymentTemplate.json]
  - ['"planned_values"']
  - [iamready.workload/]
  - [iamready.needs/]
