schema: iamready.workload/v1
name: ack-eks
cloud: aws
about: The ACK controller for EKS
sources:
  controller: https://github.com/aws-controllers-k8s/eks-controller/tree/fcb7569892f50d390e3d3e7127aa1f1a96fe6b4c/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
  node-checks: https://github.com/aws-controllers-k8s/community/issues/2164
  linked-role-check: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/823
  outposts: https://github.com/awsdocs/amazon-eks-user-guide/blob/4d52b4d05e3478582e7d10a73cbd9ba9194dd5f7/latest/ug/security/iam-reference/security-iam.adoc
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used EKS, node groups or Fargate yet and lacks the service-linked role
documents:
  chart/eks-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-eks-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether EKS's service-linked roles exist (--with first-use checks the right to create them)
  - the tags and keys in a node group's launch template, and any check that EKS makes on a pod identity's target role
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=eks-chart

sets:
  outpost:
    - reason: Let EKS check the network and role of a cluster on an Outpost
      actions: [ec2:DescribeSubnets, ec2:DescribeVpcs, iam:GetRole, iam:ListAttachedRolePolicies]
      resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
      phases: [create]
      source: outposts
    - reason: Let EKS make the instance profile of the control plane on the Outpost
      actions:
        - iam:AddRoleToInstanceProfile
        - iam:CreateInstanceProfile
        - iam:DeleteInstanceProfile
        - iam:GetInstanceProfile
        - iam:RemoveRoleFromInstanceProfile
        - iam:TagInstanceProfile
      resources: ["arn:${partition}:iam::${account}:instance-profile/eks-local-*"]
      phases: [create]
      source: outposts
    - reason: Create the service-linked role, the first time this account runs a cluster on an Outpost
      when: [first-use]
      actions: [iam:CreateServiceLinkedRole]
      resources:
        - "arn:${partition}:iam::${account}:role/aws-service-role/outposts.eks-local.amazonaws.com/AWSServiceRoleForAmazonEKSLocalOutpost"
      context: { iam:AWSServiceName: outposts.eks-local.amazonaws.com }
      phases: [create]
      source: outposts
  add-on-pod-identity:
    - reason: Read the add-on's pod identities on every reconcile
      actions: [eks:DescribePodIdentityAssociation]
      resources: &podidentityassociation
        - "arn:${partition}:eks:${region}:${account}:podidentityassociation/${spec.clusterName}/*"
    - reason: Create the add-on's pod identities
      actions: [eks:CreateAddon, eks:CreatePodIdentityAssociation]
      resources:
        - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
        - "arn:${partition}:eks:${region}:${account}:podidentityassociation/${spec.clusterName}/*"
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the add-on's pod identities
      actions:
        - eks:CreatePodIdentityAssociation
        - eks:DeletePodIdentityAssociation
        - eks:UpdateAddon
        - eks:UpdatePodIdentityAssociation
      resources:
        - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
        - "arn:${partition}:eks:${region}:${account}:podidentityassociation/${spec.clusterName}/*"
      phases: [update]
      source: handlers
      inferred: true
    - reason: Delete the add-on's pod identities
      actions: [eks:DeleteAddon, eks:DeletePodIdentityAssociation]
      resources: *podidentityassociation
      phases: [delete]
      source: handlers
      inferred: true
    - reason: Give EKS the role of the add-on's pods
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${spec.podIdentityAssociations.roleARN}"]
      context: { iam:PassedToService: pods.eks.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let EKS check that role
      actions: [iam:GetRole]
      resources: ["arn:${partition}:iam::${account}:role/${spec.podIdentityAssociations.roleARN}"]
      phases: [create, update]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      eks.services.k8s.aws/Cluster:
        requests: [{ actions: [eks:CreateCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the cluster on every reconcile
            actions: [eks:DescribeCluster]
            resources: &cluster ["arn:${partition}:eks:${region}:${account}:cluster/${spec.name}"]
          - reason: Create the cluster
            actions: [eks:CreateCluster]
            resources: *cluster
            phases: [create]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources: *cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give EKS the cluster's role
            actions: [iam:PassRole]
            resources: &role ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: eks.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          # AWS does not say which service the role is passed to, so iam:PassedToService stays unknown.
          - reason: Give EKS the role of Auto Mode nodes
            if_field: [spec.computeConfig.nodeRoleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.computeConfig.nodeRoleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt Kubernetes secrets with your key
            if_field: [spec.encryptionConfig.provider.keyARN, spec.encryptionConfig.provider.keyRef]
            unless_field: ["spec.encryptionConfig.provider.keyARN=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfig.provider.keyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt Kubernetes secrets with your key, named by an alias
            if_field: ["spec.encryptionConfig.provider.keyARN=*alias/*"]
            unless_field: ["spec.encryptionConfig.provider.keyARN=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Turn on encryption for a running cluster
            if_field: [spec.encryptionConfig]
            actions: [eks:AssociateEncryptionConfig]
            resources: *cluster
            phases: [update]
          - reason: Create the service-linked role, the first time this account uses EKS
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"
            context: { iam:AWSServiceName: eks.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - use: outpost
            if_field: [spec.outpostConfig]
          - reason: Keep the cluster's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *cluster
            phases: [update]
          - reason: Change or upgrade the cluster
            actions: [eks:UpdateClusterConfig, eks:UpdateClusterVersion]
            resources: *cluster
            phases: [update]
          - reason: Delete the cluster once it has no node groups
            actions: [eks:DeleteCluster, eks:ListNodegroups]
            resources: *cluster
            phases: [delete]

      eks.services.k8s.aws/Nodegroup:
        requests: [{ actions: [eks:CreateNodegroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the node group on every reconcile
            actions: [eks:DescribeNodegroup]
            resources: &nodegroup
              - "arn:${partition}:eks:${region}:${account}:nodegroup/${spec.clusterName}/${spec.name}/*"
          - reason: Create the node group
            actions: [eks:CreateNodegroup]
            resources: &parent-cluster ["arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"]
            phases: [create]
          - reason: Tag the new node group; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:nodegroup/${spec.clusterName}/${spec.name}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the node group's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *nodegroup
            phases: [update]
          - reason: Change the node group
            actions: [eks:UpdateNodegroupConfig, eks:UpdateNodegroupVersion]
            resources: *nodegroup
            phases: [update]
          - reason: Delete the node group
            actions: [eks:DeleteNodegroup]
            resources: *nodegroup
            phases: [delete]
          - reason: Give EKS the nodes' role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.nodeRole}"]
            context: { iam:PassedToService: eks.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EKS check the nodes' role and subnets
            actions: [ec2:DescribeSubnets, iam:GetRole, iam:ListAttachedRolePolicies]
            resources: ["arn:${partition}:iam::${account}:role/${spec.nodeRole}"]
            phases: [create]
            source: node-checks
          - reason: Let EKS look for its service-linked role
            actions: [iam:GetRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup"
            phases: [create]
            source: linked-role-check
          - reason: Create the service-linked role, the first time this account uses node groups
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup"
            context: { iam:AWSServiceName: eks-nodegroup.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EKS check the nodes' SSH key
            if_field: [spec.remoteAccess.ec2SshKey]
            actions: [ec2:DescribeKeyPairs]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EKS check the security groups that may reach the nodes by SSH
            if_field: [spec.remoteAccess.sourceSecurityGroups, spec.remoteAccess.sourceSecurityGroupRefs]
            actions: [ec2:DescribeSecurityGroups]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EKS check that you may use the launch template
            if_field: [spec.launchTemplate]
            actions: [ec2:DescribeLaunchTemplateVersions, ec2:RunInstances]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:launch-template/${spec.launchTemplate.id}"
              - "arn:${partition}:ec2:${region}:${account}:instance/*"
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnets}"
              - "arn:${partition}:ec2:${region}:${account}:volume/*"
              - "arn:${partition}:ec2:${region}::image/*"
            phases: [create, update]
            source: handlers
            inferred: true

      eks.services.k8s.aws/FargateProfile:
        requests: [{ actions: [eks:CreateFargateProfile], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the Fargate profile on every reconcile
            actions: [eks:DescribeFargateProfile]
            resources: &fargateprofile
              - "arn:${partition}:eks:${region}:${account}:fargateprofile/${spec.clusterName}/${spec.name}/*"
          - reason: Create the Fargate profile
            actions: [eks:CreateFargateProfile]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new Fargate profile; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:fargateprofile/${spec.clusterName}/${spec.name}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the Fargate profile's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *fargateprofile
            phases: [update]
          - reason: Delete the Fargate profile
            actions: [eks:DeleteFargateProfile]
            resources: *fargateprofile
            phases: [delete]
          - reason: Give EKS the role that starts pods
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.podExecutionRoleARN}"]
            context: { iam:PassedToService: eks.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EKS check that role
            actions: [iam:GetRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.podExecutionRoleARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses Fargate profiles
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/eks-fargate.amazonaws.com/AWSServiceRoleForAmazonEKSForFargate"
            context: { iam:AWSServiceName: eks-fargate.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      eks.services.k8s.aws/Addon:
        requests: [{ actions: [eks:CreateAddon], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the add-on on every reconcile
            actions: [eks:DescribeAddon]
            resources: &addon ["arn:${partition}:eks:${region}:${account}:addon/${spec.clusterName}/${spec.name}/*"]
          - reason: Create the add-on
            actions: [eks:CreateAddon]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new add-on; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:addon/${spec.clusterName}/${spec.name}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the add-on's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *addon
            phases: [update]
          - reason: Change the add-on
            actions: [eks:UpdateAddon]
            resources: *addon
            phases: [update]
          - reason: Delete the add-on
            actions: [eks:DeleteAddon]
            resources: *addon
            phases: [delete]
          - reason: Give EKS the add-on's role
            if_field: [spec.serviceAccountRoleARN, spec.serviceAccountRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.serviceAccountRoleARN}"]
            context: { iam:PassedToService: eks.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let EKS check that role
            if_field: [spec.serviceAccountRoleARN, spec.serviceAccountRoleRef]
            actions: [iam:GetRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.serviceAccountRoleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - use: add-on-pod-identity
            if_field: [spec.podIdentityAssociations]

      eks.services.k8s.aws/AccessEntry:
        requests: [{ actions: [eks:CreateAccessEntry], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the access entry on every reconcile
            actions: [eks:DescribeAccessEntry, eks:ListAssociatedAccessPolicies]
            resources: &access-entry ["arn:${partition}:eks:${region}:${account}:access-entry/${spec.clusterName}/*"]
          - reason: Create the access entry
            actions: [eks:CreateAccessEntry]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new access entry; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:access-entry/${spec.clusterName}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the access entry's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *access-entry
            phases: [update]
          - reason: Change the access entry
            actions: [eks:UpdateAccessEntry]
            resources: *access-entry
            phases: [update]
          - reason: Delete the access entry
            actions: [eks:DeleteAccessEntry]
            resources: *access-entry
            phases: [delete]
          - reason: Attach its access policies
            if_field: [spec.accessPolicies]
            actions: [eks:AssociateAccessPolicy]
            resources: *access-entry
            phases: [create, update]
          - reason: Detach access policies that the manifest drops
            if_field: [spec.accessPolicies]
            actions: [eks:DisassociateAccessPolicy]
            resources: *access-entry
            phases: [update]

      eks.services.k8s.aws/PodIdentityAssociation:
        requests: [{ actions: [eks:CreatePodIdentityAssociation], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Look for the association
            actions: [eks:ListPodIdentityAssociations]
            resources: *parent-cluster
          - reason: Read the association on every reconcile
            actions: [eks:DescribePodIdentityAssociation]
            resources: *podidentityassociation
          - reason: Create the association
            actions: [eks:CreatePodIdentityAssociation]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new association; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:podidentityassociation/${spec.clusterName}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the association's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *podidentityassociation
            phases: [update]
          - reason: Change the association
            actions: [eks:UpdatePodIdentityAssociation]
            resources: *podidentityassociation
            phases: [update]
          - reason: Delete the association
            actions: [eks:DeletePodIdentityAssociation]
            resources: *podidentityassociation
            phases: [delete]
          - reason: Give EKS the pods' role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: pods.eks.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let EKS check that role
            actions: [iam:GetRole]
            resources: *role
            phases: [create, update]
            source: handlers
            inferred: true

      eks.services.k8s.aws/IdentityProviderConfig:
        requests: [{ actions: [eks:AssociateIdentityProviderConfig], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the identity provider on every reconcile
            actions: [eks:DescribeIdentityProviderConfig]
            resources:
              - "arn:${partition}:eks:${region}:${account}:identityproviderconfig/${spec.clusterName}/oidc/${spec.oidc.identityProviderConfigName}/*"
          - reason: Create the identity provider
            actions: [eks:AssociateIdentityProviderConfig]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new identity provider; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:identityproviderconfig/${spec.clusterName}/oidc/${spec.oidc.identityProviderConfigName}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the identity provider
            actions: [eks:DisassociateIdentityProviderConfig]
            resources:
              - "arn:${partition}:eks:${region}:${account}:identityproviderconfig/${spec.clusterName}/oidc/${spec.oidc.identityProviderConfigName}/*"
            phases: [delete]

      eks.services.k8s.aws/Capability:
        requests: [{ actions: [eks:CreateCapability], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the capability on every reconcile
            actions: [eks:DescribeCapability]
            resources: &capability
              - "arn:${partition}:eks:${region}:${account}:capability/${spec.clusterName}/*/${spec.name}/*"
          - reason: Create the capability
            actions: [eks:CreateCapability]
            resources: *parent-cluster
            phases: [create]
          - reason: Tag the new capability; the controller always adds tags of its own
            actions: [eks:TagResource]
            resources:
              - "arn:${partition}:eks:${region}:${account}:cluster/${spec.clusterName}"
              - "arn:${partition}:eks:${region}:${account}:capability/${spec.clusterName}/*/${spec.name}/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the capability's tags up to date
            actions: [eks:TagResource, eks:UntagResource]
            resources: *capability
            phases: [update]
          - reason: Change the capability
            actions: [eks:UpdateCapability]
            resources: *capability
            phases: [update]
          - reason: Delete the capability
            actions: [eks:DeleteCapability]
            resources: *capability
            phases: [delete]
          - reason: Give EKS the capability's role
            actions: [iam:PassRole]
            resources: *role
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let EKS check that role
            actions: [iam:GetRole]
            resources: *role
            phases: [create, update]
            source: handlers
            inferred: true
