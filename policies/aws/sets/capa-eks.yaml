schema: iamready.needs/v1
name: capa-eks
cloud: aws
about: What Cluster API's AWS controllers do for EKS clusters
versions: [v0.6.6, v1.2.0, v2.0.2, v2.11.1]
sources:
  eks: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/eks
  images: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/ec2
  stack: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/cmd/clusterawsadm/cloudformation/bootstrap
  addons: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/eks/addons
  node-policies: https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/2385
  secrets-key: https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/2432
source: eks
variables:
  eks-cluster: { about: The cluster's name in EKS }
  eks-role: { about: The role of the EKS control plane, default: eks-controlplane.cluster-api-provider-aws.sigs.k8s.io }
  node-group-role: { about: The role of managed node groups, default: eks-nodegroup.cluster-api-provider-aws.sigs.k8s.io }
  fargate-role: { about: The role of Fargate pods, default: eks-fargate.cluster-api-provider-aws.sigs.k8s.io }
  addon-role: { about: The role that an add-on's serviceAccountRoleARN names }
  extra-policy: { about: The ARN of a policy in roleAdditionalPolicies }
  eks-key: { about: The id of the KMS key that encrypts Kubernetes Secrets }
features:
  eks: { about: Clusters whose control plane is EKS, default: true, default_since: v1.2.0 }
  managed-machine-pools: { about: EKS managed node groups }
  node-group-templates: { about: Managed node groups have a launch template, default: true }
  eks-images: { about: Machines boot the EKS image that the controllers look up, default: true }
  fargate: { about: EKS Fargate profiles }
  eks-iam: { about: The controllers create the EKS roles themselves (EKSEnableIAM) }
  extra-policies: { about: The roles that the controllers create get further policies }
  addon-roles: { about: Add-ons with a role for their service account }
  later-changes: { about: "Repairs and changes to a running cluster that the vendor's stack does not grant" }
  eks-oidc: { about: An IAM OIDC provider for the cluster's service accounts }
  eks-identity-provider: { about: Users sign in to the cluster through an OIDC provider of yours }
  eks-access-entries: { about: EKS access entries (from v2.11.1) }
  eks-encryption: { about: "Secrets are encrypted with a KMS key; give its alias as --context kms:ResourceAliases=alias/NAME" }
needs:
  # The control plane
  - reason: Read the EKS cluster and its add-ons
    when: [eks]
    actions: [eks:DescribeAddon, eks:DescribeCluster, eks:ListAddons]
    resources:
      - arn:${partition}:eks:${region}:${account}:addon/${eks-cluster}/*/*
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
  - reason: Check the EKS control plane's role
    when: [eks]
    actions: [iam:GetRole]
    resources: ["arn:${partition}:iam::${account}:role/${eks-role}"]
  - reason: Give the EKS control plane its role
    when: [eks]
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${eks-role}"]
    context: { iam:PassedToService: eks.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Create EKS's own role, the first time that the account uses it
    when: [eks]
    actions: [iam:CreateServiceLinkedRole]
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"]
    context: { iam:AWSServiceName: eks.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Create the EKS cluster and its add-ons
    when: [eks]
    actions: [eks:CreateAddon, eks:CreateCluster, eks:TagResource]
    resources:
      - arn:${partition}:eks:${region}:${account}:addon/${eks-cluster}/*/*
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
    phases: [create]
  - reason: Upgrade, reconfigure and retag the EKS cluster
    when: [eks]
    actions: [eks:TagResource, eks:UntagResource, eks:UpdateClusterConfig, eks:UpdateClusterVersion]
    resources: ["arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}"]
    phases: [create, update]
  - reason: Add, upgrade and remove add-ons
    when: [eks]
    actions: [eks:CreateAddon, eks:DeleteAddon, eks:UpdateAddon]
    resources:
      - arn:${partition}:eks:${region}:${account}:addon/${eks-cluster}/*/*
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
    phases: [update]
  - reason: Give an add-on its role
    when: [eks, addon-roles]
    actions: [iam:PassRole]
    resources: &addon-roles ["arn:${partition}:iam::${account}:role/${addon-role}"]
    context: { iam:PassedToService: eks.amazonaws.com }
    phases: [create, update]
    source: addons
    inferred: true
  - reason: Let EKS check an add-on's role
    when: [eks, addon-roles]
    actions: [iam:GetRole]
    resources: *addon-roles
    phases: [create, update]
    source: addons
    inferred: true
  - reason: Find the EKS machine image for a Kubernetes version
    when: [eks, eks-images]
    actions: [ssm:GetParameter]
    resources: ["arn:${partition}:ssm:${region}::parameter/aws/service/eks/optimized-ami/*"]
    phases: [create, run, update]
    source: images
  - reason: Remove the EKS cluster
    when: [eks]
    actions: [eks:DeleteCluster]
    resources: ["arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}"]
    phases: [delete]
  - reason: Let EKS encrypt Secrets with your KMS key
    when: [eks-encryption]
    actions: [kms:CreateGrant, kms:DescribeKey]
    resources: ["arn:${partition}:kms:${region}:${account}:key/${eks-key}"]
    phases: [create, update]
    source: secrets-key
  - reason: Turn on encryption for a cluster that lacks it
    since: v1.2.0
    when: [eks-encryption]
    actions: [eks:AssociateEncryptionConfig]
    resources: ["arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}"]
    phases: [update]

  # Signing in
  - reason: Connect the cluster to your identity provider
    since: v1.2.0
    when: [eks-identity-provider]
    actions:
      - eks:AssociateIdentityProviderConfig
      - eks:DescribeIdentityProviderConfig
      - eks:DisassociateIdentityProviderConfig
      - eks:ListIdentityProviderConfigs
      - eks:TagResource
    resources:
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
      - arn:${partition}:eks:${region}:${account}:identityproviderconfig/${eks-cluster}/oidc/*/*
    phases: [create, run, update]
  - reason: Drop the identity provider's tags
    since: v1.2.0
    when: [eks-identity-provider]
    actions: [eks:UntagResource]
    resources: ["arn:${partition}:eks:${region}:${account}:identityproviderconfig/${eks-cluster}/oidc/*/*"]
    phases: [update]
  - reason: Keep the cluster's access entries current
    since: v2.11.1
    when: [eks-access-entries]
    actions:
      - eks:AssociateAccessPolicy
      - eks:CreateAccessEntry
      - eks:DeleteAccessEntry
      - eks:DescribeAccessEntry
      - eks:DisassociateAccessPolicy
      - eks:ListAccessEntries
      - eks:ListAssociatedAccessPolicies
      - eks:TagResource
      - eks:UpdateAccessEntry
    resources:
      - arn:${partition}:eks:${region}:${account}:access-entry/${eks-cluster}/*/*/*/*
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
    phases: [create, run, update]
  - reason: Register the cluster as an OIDC provider, and remove it again
    when: [eks-oidc]
    actions: [iam:CreateOpenIDConnectProvider, iam:DeleteOpenIDConnectProvider]
    resources: ["arn:${partition}:iam::${account}:oidc-provider/*"]
    phases: [create, delete]
  - reason: See whether the cluster is an OIDC provider already
    since: v2.0.2
    when: [eks-oidc]
    actions: [iam:GetOpenIDConnectProvider, iam:ListOpenIDConnectProviders]
    resources: ["arn:${partition}:iam::${account}:oidc-provider/*"]
    phases: [create]
  - reason: Tag the cluster's OIDC provider
    since: v2.11.1
    when: [eks-oidc]
    actions: [iam:TagOpenIDConnectProvider]
    resources: ["arn:${partition}:iam::${account}:oidc-provider/*"]
    phases: [create]

  # Managed node groups
  - use: capa-launch-templates
    since: v2.0.2
    when: [managed-machine-pools, node-group-templates]
  - reason: Read each node group, its role and its Auto Scaling group
    when: [managed-machine-pools]
    actions: [autoscaling:DescribeAutoScalingGroups, eks:DescribeNodegroup, iam:GetRole, iam:ListAttachedRolePolicies]
    resources:
      - arn:${partition}:eks:${region}:${account}:nodegroup/${eks-cluster}/*/*
      - arn:${partition}:iam::${account}:role/${node-group-role}
  - reason: Let EKS check a node group's SSH key and its own role for node groups
    when: [managed-machine-pools]
    actions: [ec2:DescribeKeyPairs, iam:GetRole]
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup"]
    phases: [create]
    source: stack
    inferred: true
  - reason: Create EKS's own role for node groups, the first time that the account has one
    when: [managed-machine-pools]
    actions: [iam:CreateServiceLinkedRole]
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup"]
    context: { iam:AWSServiceName: eks-nodegroup.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Give each node group its role
    when: [managed-machine-pools]
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${node-group-role}"]
    context: { iam:PassedToService: eks.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Create each node group
    when: [managed-machine-pools]
    actions: [eks:CreateNodegroup]
    resources: ["arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}"]
    phases: [create]
  - reason: Size, upgrade and tag each node group
    when: [managed-machine-pools]
    actions:
      - autoscaling:CreateOrUpdateTags
      - autoscaling:DeleteTags
      - eks:TagResource
      - eks:UntagResource
      - eks:UpdateNodegroupConfig
      - eks:UpdateNodegroupVersion
    resources:
      - arn:${partition}:autoscaling:${region}:${account}:autoScalingGroup:*:autoScalingGroupName/*
      - arn:${partition}:eks:${region}:${account}:nodegroup/${eks-cluster}/*/*
    phases: [create, run, update]
  - reason: Remove each node group
    when: [managed-machine-pools]
    actions: [eks:DeleteNodegroup]
    resources: ["arn:${partition}:eks:${region}:${account}:nodegroup/${eks-cluster}/*/*"]
    phases: [delete]

  # Fargate
  - reason: Read each Fargate profile and its role
    when: [fargate]
    actions: [eks:DescribeFargateProfile, iam:GetRole]
    resources:
      - arn:${partition}:eks:${region}:${account}:fargateprofile/${eks-cluster}/*/*
      - arn:${partition}:iam::${account}:role/${fargate-role}
  # The stack grants this under eks-fargate-pods.amazonaws.com, a path that the role does not have.
  - reason: Create EKS's own role for Fargate, the first time that the account uses it
    when: [fargate]
    actions: [iam:CreateServiceLinkedRole]
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/eks-fargate.amazonaws.com/AWSServiceRoleForAmazonEKSForFargate"]
    context: { iam:AWSServiceName: eks-fargate.amazonaws.com }
    phases: [create]
    source: https://github.com/aws-controllers-k8s/community/issues/1821
    inferred: true
  - reason: Give Fargate pods their role
    when: [fargate]
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${fargate-role}"]
    context: { iam:PassedToService: eks.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Create each Fargate profile
    when: [fargate]
    actions: [eks:CreateFargateProfile, eks:TagResource]
    resources:
      - arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}
      - arn:${partition}:eks:${region}:${account}:fargateprofile/${eks-cluster}/*/*
    phases: [create]
  - reason: Remove each Fargate profile
    when: [fargate]
    actions: [eks:DeleteFargateProfile]
    resources: ["arn:${partition}:eks:${region}:${account}:fargateprofile/${eks-cluster}/*/*"]
    phases: [delete]

  # Roles that the controllers make. Their names are generated.
  - reason: Create a role for each control plane, node group and Fargate profile
    when: [eks-iam]
    actions: [iam:AttachRolePolicy, iam:CreateRole, iam:TagRole]
    resources: ["arn:${partition}:iam::${account}:role/*"]
    phases: [create]
  - reason: Read the roles that the controllers created
    when: [eks-iam]
    actions: [iam:GetRole, iam:ListAttachedRolePolicies]
    resources: ["arn:${partition}:iam::${account}:role/*"]
  - reason: Give EKS the roles that the controllers created
    when: [eks-iam]
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/*"]
    context: { iam:PassedToService: eks.amazonaws.com }
    phases: [create]
    source: stack
  - reason: Check the control plane's policy before attaching it
    when: [eks-iam]
    actions: [iam:GetPolicy]
    resources: ["arn:${partition}:iam::aws:policy/AmazonEKSClusterPolicy"]
    phases: [create]
  # The stack grants iam:GetPolicy on the control plane's policy alone.
  - reason: Check a node group's policies before attaching them
    when: [eks-iam, managed-machine-pools]
    actions: [iam:GetPolicy]
    resources:
      - arn:${partition}:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
      - arn:${partition}:iam::aws:policy/AmazonEKSWorkerNodePolicy
      - arn:${partition}:iam::aws:policy/AmazonEKS_CNI_Policy
    phases: [create]
    source: node-policies
  - reason: Check Fargate's policy before attaching it
    when: [eks-iam, fargate]
    actions: [iam:GetPolicy]
    resources: ["arn:${partition}:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy"]
    phases: [create]
  - reason: Check each further policy before attaching it
    when: [eks-iam, extra-policies]
    actions: [iam:GetPolicy]
    resources: ["arn:${partition}:iam::${account}:policy/${extra-policy}"]
    phases: [create, update]
  - reason: Put back a role's trust policy, and drop tags that it should no longer have
    when: [eks-iam, later-changes]
    actions: [iam:UntagRole, iam:UpdateAssumeRolePolicy]
    resources: ["arn:${partition}:iam::${account}:role/*"]
    phases: [update]
  - reason: Remove the roles that the controllers created
    when: [eks-iam]
    actions: [iam:DeleteRole, iam:DetachRolePolicy]
    resources: ["arn:${partition}:iam::${account}:role/*"]
    phases: [delete]
