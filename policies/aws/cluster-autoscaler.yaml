schema: iamready.workload/v1
name: cluster-autoscaler
cloud: aws
about: The Kubernetes Cluster Autoscaler, which resizes Auto Scaling groups
sources:
  code: https://github.com/kubernetes/autoscaler/tree/55c37cd5eb550756c5ccc5a89e9068d77797e575/cluster-autoscaler/cloudprovider/aws
source: https://github.com/kubernetes/autoscaler/blob/55c37cd5eb550756c5ccc5a89e9068d77797e575/cluster-autoscaler/cloudprovider/aws/README.md
variables:
  cluster: { about: The cluster's name }
  group: { about: An Auto Scaling group's name }
features:
  managed-nodes: { about: "The groups are EKS managed node groups, which EKS tags for the autoscaler", default: true }
  instance-requirements: { about: Groups that choose instance types by their attributes }
  launch-configurations: { about: Groups that have a launch configuration and no launch template }
  scale-from-zero: { about: Pods choose an empty managed node group by its labels or taints }
  new-instance-types: { about: Instance types that are newer than the autoscaler's own list }
  failed-launches: { about: "A group that cannot launch is given up at once, not after a timeout" }
documents:
  terraform/aws_iam_role:
    variables:
      cluster: { unless_field: [related.cluster.name], from: related.grants.keys, match: ".*Tag/kubernetes.io/cluster/(.+)", as: "${1}" }
  chart/cluster-autoscaler:
    select: [{ if_field: [values.cloudProvider=aws] }, { unless_field: [values.cloudProvider] }]
    service_accounts:
      - at: values.rbac.serviceAccount
        name:
          - { from: values.fullnameOverride }
          - { if_field: [values.nameOverride], otherwise: unknown }
          - { from: release.name, match: aws-cluster-autoscaler }
          - { from: release.name, as: $0-aws-cluster-autoscaler, otherwise: unknown }
    variables:
      cluster: { from: values.autoDiscovery.clusterName }
      group: { from: values.autoscalingGroups.name }
      region: { from: values.awsRegion }
identities:
  controller:
    about: The role of the autoscaler's service account
    runs_on: eks-pod
    needs:
      - reason: Find the groups and their nodes
        actions: [autoscaling:DescribeAutoScalingGroups]
      - reason: Work out what a new node would offer
        actions: [ec2:DescribeLaunchTemplateVersions]
      - reason: Work out what a node from a launch configuration would offer
        when: [launch-configurations]
        actions: [autoscaling:DescribeLaunchConfigurations]
        source: code
      - reason: Learn the sizes of new instance types
        when: [new-instance-types]
        actions: [ec2:DescribeInstanceTypes]
        source: code
      - reason: See that a launch failed
        when: [failed-launches]
        actions: [autoscaling:DescribeScalingActivities]
        source: code
      - reason: Work out which instance types fit a group's requirements
        when: [instance-requirements]
        actions: [ec2:DescribeImages, ec2:GetInstanceTypesFromInstanceRequirements]
        inferred: true
      - reason: Read the labels and taints of a node group that has no nodes
        when: [managed-nodes, scale-from-zero]
        actions: [eks:DescribeNodegroup]
        resources: ["arn:${partition}:eks:${region}:${account}:nodegroup/${cluster}/*/*"]
      - reason: Add and remove nodes
        when: [managed-nodes]
        actions: &resize [autoscaling:SetDesiredCapacity, autoscaling:TerminateInstanceInAutoScalingGroup]
        resources: &groups ["arn:${partition}:autoscaling:${region}:${account}:autoScalingGroup:*:autoScalingGroupName/${group}"]
        context:
          autoscaling:ResourceTag/k8s.io/cluster-autoscaler/${cluster}: owned
          autoscaling:ResourceTag/k8s.io/cluster-autoscaler/enabled: "true"
          aws:ResourceTag/k8s.io/cluster-autoscaler/${cluster}: owned
          aws:ResourceTag/k8s.io/cluster-autoscaler/enabled: "true"
        phases: [run]
        inferred: true
      - reason: Add and remove nodes
        unless: [managed-nodes]
        actions: *resize
        resources: *groups
        phases: [run]
