schema: iamready.workload/v1
name: karpenter
cloud: aws
about: Karpenter, which launches nodes for pending pods
sources:
  stack: https://github.com/aws/karpenter-provider-aws/blob/1d927085dd81a9df9301e613f371dac5b4d16bfe/website/content/en/docs/getting-started/getting-started-with-karpenter/cloudformation.yaml
  code: https://github.com/aws/karpenter-provider-aws/tree/1d927085dd81a9df9301e613f371dac5b4d16bfe/pkg/providers
  tagging: https://github.com/aws/karpenter-provider-aws/blob/1d927085dd81a9df9301e613f371dac5b4d16bfe/pkg/controllers/nodeclaim/tagging/controller.go
  status: https://github.com/aws/karpenter-provider-aws/blob/1d927085dd81a9df9301e613f371dac5b4d16bfe/pkg/controllers/interruption/instancestatus_controller.go
  china: https://github.com/aws/karpenter-provider-aws/issues/6843
  spot-role: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2565
source: stack
variables:
  cluster: { about: The cluster's name }
  node-role: { about: "The nodes' role, with its path if it has one. Default: KarpenterNodeRole-CLUSTER" }
  queue: { about: "The interruption queue's name. Default: the cluster's name" }
  node-pool: { about: A NodePool's name }
  node-class: { about: An EC2NodeClass's name }
  pricing-region: { about: "Where prices are read: ap-south-1, eu-central-1 or cn-northwest-1 on those continents, else us-east-1" }
features:
  instance-profiles: { about: "Karpenter makes the instance profiles, because EC2NodeClasses give spec.role", default: true }
  interruption-queue: { about: Nodes are drained ahead of interruptions, default: true }
  pricing: { about: "Live prices, without which Karpenter goes by the list that it was built with" }
  status-checks: { about: Nodes are replaced when EC2 reports them unhealthy }
  spot: { about: Spot instances, default: true }
  first-spot-instance: { about: The account does not have the service-linked role for Spot yet }
  capacity-reservations: { about: Nodes in capacity reservations }
  placement-groups: { about: Nodes in placement groups }
  snapshots: { about: Nodes have disks that are made from a snapshot }
  zonal-shift: { about: Nodes follow zonal shifts }
documents:
  # A module for Karpenter holds its queue and its nodes' access entry. Elsewhere, the role's own policies say which they are.
  terraform/aws_iam_role:
    features:
      interruption-queue: [{ if_field: [&own-queue related.beside.aws_sqs_queue.address=*karpenter*, related.grants.actions=sqs:ReceiveMessage] }]
    variables:
      cluster: { unless_field: [related.cluster.name], from: related.grants.keys, match: ".*Tag/kubernetes.io/cluster/(.+)", as: "${1}" }
      queue:
        - { from: related.beside.aws_sqs_queue.arn, if_field: [*own-queue], match: &queue ".*:([^:]*)", as: "${1}" }
        - { each: related.grants, if_field: [actions=sqs:ReceiveMessage], from: resources, match: *queue, as: "${1}" }
      node-role:
        - { from: related.beside.aws_eks_access_entry.principal_arn, if_field: [related.beside.aws_eks_access_entry.address=*karpenter*], match: &role ".*:role/(.*)", as: "${1}" }
        - { each: related.grants, if_field: [actions=iam:PassRole], from: resources, match: *role, as: "${1}" }
  chart/karpenter:
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
    features:
      interruption-queue: [{ if_field: [values.settings.interruptionQueue, values.settings.aws.interruptionQueueName] }]
      zonal-shift: [{ if_field: [values.settings.enableZonalShift=true] }]
    variables:
      cluster: { from: values.settings.clusterName, or: values.settings.aws.clusterName }
      queue: { from: values.settings.interruptionQueue, or: values.settings.aws.interruptionQueueName }
  karpenter.k8s.aws/EC2NodeClass:
    features:
      instance-profiles: [{ if_field: [spec.role] }]
      encrypted-volumes: [{ each: &volumes spec.blockDeviceMappings.ebs, if_field: [kmsKeyID], unless_field: [kmsKeyID=*alias/aws/ebs] }]
      snapshots: [{ each: *volumes, if_field: [snapshotID] }]
      capacity-reservations: [{ if_field: [spec.capacityReservationSelectorTerms] }]
      placement-groups: [{ if_field: [spec.placementGroupSelector] }]
    variables:
      node-class: { from: metadata.name }
      # Only IAM knows which role is in an instance profile.
      node-role: { from: spec.role, otherwise: unknown }
      volume-key: { each: *volumes, unless_field: [kmsKeyID=*alias/aws/ebs], from: kmsKeyID }
    unseen:
      spec.amiSelectorTerms.ssmParameter: the parameter that an EC2NodeClass takes its image from
    requests:
      - actions: [ec2:CreateFleet, ec2:CreateLaunchTemplate, ec2:RunInstances]
        tags: { from: spec.tags, also: ["eks:*", karpenter.*, kubernetes.io/cluster/*] }
        context:
          # A pool that does not list its instance types may launch any.
          ec2:InstanceType:
            - { each: related.parts, unless_field: [spec.template.spec.requirements.key=node.kubernetes.io/instance-type], otherwise: unknown }
            - { each: &requirements related.parts.spec.template.spec.requirements, if_field: &types [key=node.kubernetes.io/instance-type], unless_field: [operator=In], otherwise: unknown }
            - { each: *requirements, if_field: *types, from: values }
          ec2:MetadataHttpTokens: { from: spec.metadataOptions.httpTokens, value: required }
          ec2:MetadataHttpEndpoint: { from: spec.metadataOptions.httpEndpoint, value: enabled }
          ec2:MetadataHttpPutResponseHopLimit: { from: spec.metadataOptions.httpPutResponseHopLimit, value: 1 }
          ec2:Encrypted:
            - { each: *volumes, from: encrypted, otherwise: unknown }
            - { unless_field: [spec.amiFamily=Custom], value: "true" }
          ec2:VolumeType:
            - { each: *volumes, from: volumeType, otherwise: unknown }
            - { unless_field: [spec.amiFamily=Custom], value: gp3 }
  karpenter.sh/NodePool:
    part_of: spec.template.spec.nodeClassRef
    features:
      spot:
        - { unless_field: [spec.template.spec.requirements.key=karpenter.sh/capacity-type] }
        - { each: spec.template.spec.requirements, if_field: [values=spot], unless_field: [operator=NotIn] }
        - { each: spec.template.spec.requirements, if_field: [key=karpenter.sh/capacity-type], unless_field: [operator=In, values=spot] }
unseen:
  - the key policy of a customer managed key that nothing names
after_fix:
  about: Restart the controller, which otherwise remembers that its trial launch failed
  command: kubectl -n kube-system rollout restart deployment karpenter
identities:
  controller:
    about: The role of Karpenter's service account
    runs_on: eks-pod
    needs:
      - reason: Find images, subnets, instance types and running nodes
        actions:
          - ec2:DescribeImages
          - ec2:DescribeInstanceTypeOfferings
          - ec2:DescribeInstanceTypes
          - ec2:DescribeInstances
          - ec2:DescribeLaunchTemplates
          - ec2:DescribeSecurityGroups
          - ec2:DescribeSubnets
        context: &regional { aws:RequestedRegion: "${region}" }
      - reason: Find the cluster's endpoint and service range
        actions: [eks:DescribeCluster]
        resources: ["arn:${partition}:eks:${region}:${account}:cluster/${cluster}"]
      - reason: Look up the image that an alias stands for
        actions: [ssm:GetParameter]
        resources: ["arn:${partition}:ssm:${region}::parameter/aws/service/*"]
      - reason: Read on-demand prices
        when: [pricing]
        actions: [pricing:GetProducts]
        context: { aws:RequestedRegion: "${pricing-region}" }
        source: code
      - reason: Read Spot prices
        when: [pricing, spot]
        actions: [ec2:DescribeSpotPriceHistory]
        context: *regional
        source: code
      - reason: Notice nodes that fail EC2's status checks
        when: [status-checks]
        actions: [ec2:DescribeInstanceStatus]
        context: *regional
        phases: [run]
        source: status

      # No aws:TagKeys on a launch: an EC2NodeClass adds tags of its own, so a rule that demands one stays open until
      # --context gives it.
      - reason: Launch a node
        actions: [ec2:CreateFleet, ec2:RunInstances]
        resources:
          - &fleets arn:${partition}:ec2:${region}:${account}:fleet/*
          - &instances arn:${partition}:ec2:${region}:${account}:instance/*
          - &interfaces arn:${partition}:ec2:${region}:${account}:network-interface/*
          - &volume-arns arn:${partition}:ec2:${region}:${account}:volume/*
        context: &launching
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/karpenter.sh/nodepool: ${node-pool}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
        phases: [create]
      - reason: Write a launch template
        actions: [ec2:CreateLaunchTemplate]
        resources: [&templates "arn:${partition}:ec2:${region}:${account}:launch-template/*"]
        context: *launching
        phases: [create]
      - reason: Launch a node from its image into the cluster's network
        actions: [ec2:CreateFleet, ec2:RunInstances]
        resources:
          - arn:${partition}:ec2:${region}::image/*
          - arn:${partition}:ec2:${region}:${account}:security-group/*
          - arn:${partition}:ec2:${region}:${account}:subnet/*
        phases: [create]
      - reason: Launch a node from Karpenter's launch template
        actions: [ec2:CreateFleet, ec2:RunInstances]
        resources: [*templates]
        context: &owned
          aws:ResourceTag/karpenter.sh/nodepool: ${node-pool}
          aws:ResourceTag/kubernetes.io/cluster/${cluster}: owned
          ec2:ResourceTag/karpenter.sh/nodepool: ${node-pool}
          ec2:ResourceTag/kubernetes.io/cluster/${cluster}: owned
        phases: [create]
      - reason: Tag a launch template as it is created
        actions: [ec2:CreateTags]
        resources: [*templates]
        context:
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/karpenter.sh/nodepool: ${node-pool}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
          ec2:CreateAction: CreateLaunchTemplate
        phases: [create]
      - reason: Tag a fleet as it is created
        actions: [ec2:CreateTags]
        resources: [*fleets, *instances, *volume-arns]
        context:
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/karpenter.sh/nodepool: ${node-pool}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
          ec2:CreateAction: CreateFleet
        phases: [create]
      - reason: Tag a node as it is launched
        actions: [ec2:CreateTags]
        resources: [*instances, *interfaces, *volume-arns]
        context: &tagging-a-launch
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/karpenter.sh/nodepool: ${node-pool}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
          ec2:CreateAction: RunInstances
        phases: [create]
      - reason: Launch a node with its role
        actions: [iam:PassRole]
        resources: &node-role ["arn:${partition}:iam::${account}:role/${node-role|KarpenterNodeRole-${cluster}}"]
        context: { iam:PassedToService: "ec2.${dns-suffix}" }
        phases: [create]
        source: china
      - reason: Name a node once it has joined
        actions: [ec2:CreateTags]
        resources: [*instances]
        context:
          aws:ResourceTag/karpenter.sh/nodepool: ${node-pool}
          aws:ResourceTag/kubernetes.io/cluster/${cluster}: owned
          aws:TagKeys: [Name, karpenter.sh/nodeclaim]
          ec2:CreateAction: null
          ec2:ResourceTag/karpenter.sh/nodepool: ${node-pool}
          ec2:ResourceTag/kubernetes.io/cluster/${cluster}: owned
        phases: [create]
        source: tagging
      - reason: Remove nodes and launch templates that are no longer needed
        actions: [ec2:DeleteLaunchTemplate, ec2:TerminateInstances]
        resources: [*instances, *templates]
        context: *owned
        phases: [run, delete]

      - reason: Request a Spot instance
        when: [spot]
        actions: [ec2:RunInstances]
        resources: &spot-requests ["arn:${partition}:ec2:${region}:${account}:spot-instances-request/*"]
        context: *launching
        phases: [create]
      - reason: Tag a Spot request as it is made
        when: [spot]
        actions: [ec2:CreateTags]
        resources: *spot-requests
        context: *tagging-a-launch
        phases: [create]
      - reason: Launch the account's first Spot instance
        when: [first-spot-instance]
        actions: [iam:CreateServiceLinkedRole]
        resources: ["arn:${partition}:iam::${account}:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"]
        context: { iam:AWSServiceName: spot.amazonaws.com }
        phases: [create]
        source: spot-role
      - reason: Launch into a capacity reservation
        when: [capacity-reservations]
        actions: [ec2:CreateFleet, ec2:DescribeCapacityReservations, ec2:RunInstances]
        resources: ["arn:${partition}:ec2:${region}:${account}:capacity-reservation/*"]
        context: *regional
      - reason: Launch into a placement group
        when: [placement-groups]
        actions: [ec2:CreateFleet, ec2:DescribePlacementGroups, ec2:RunInstances]
        resources: ["arn:${partition}:ec2:${region}:${account}:placement-group/*"]
        context: *regional
      - reason: Launch with a disk from a snapshot
        when: [snapshots]
        actions: [ec2:RunInstances]
        resources: ["arn:${partition}:ec2:${region}::snapshot/*"]
        phases: [create]
      - use: eks-volume-key

      # Profiles are looked up before they exist, and so by name alone, without their path.
      - reason: Find instance profiles, and those left behind
        actions: [iam:GetInstanceProfile, iam:ListInstanceProfiles]
        resources: &profiles ["arn:${partition}:iam::${account}:instance-profile/*"]
      - reason: Create an instance profile for an EC2NodeClass
        when: [instance-profiles]
        actions: [iam:CreateInstanceProfile]
        resources: *profiles
        context:
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
          aws:RequestTag/topology.kubernetes.io/region: ${region}
        phases: [create]
      # Karpenter's policy tests the resource's tags here, so the new profile counts as already tagged.
      - reason: Tag an instance profile as it is created
        when: [instance-profiles]
        actions: [iam:TagInstanceProfile]
        resources: *profiles
        context:
          aws:RequestTag/eks:eks-cluster-name: ${cluster}
          aws:RequestTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:RequestTag/kubernetes.io/cluster/${cluster}: owned
          aws:RequestTag/topology.kubernetes.io/region: ${region}
          aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:ResourceTag/kubernetes.io/cluster/${cluster}: owned
          aws:ResourceTag/topology.kubernetes.io/region: ${region}
        phases: [create]
        inferred: true
      - reason: Fill an instance profile, and remove it with its EC2NodeClass
        when: [instance-profiles]
        actions: [iam:AddRoleToInstanceProfile, iam:DeleteInstanceProfile, iam:RemoveRoleFromInstanceProfile]
        resources: *profiles
        context:
          aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass: ${node-class}
          aws:ResourceTag/kubernetes.io/cluster/${cluster}: owned
          aws:ResourceTag/topology.kubernetes.io/region: ${region}
        phases: [create, update, delete]
      # IAM names EC2 this way in China too, where a launch names it with .cn.
      - reason: Put the nodes' role in an instance profile
        when: [instance-profiles]
        actions: [iam:PassRole]
        resources: *node-role
        context: { iam:PassedToService: ec2.amazonaws.com }
        phases: [create, update]
        source: china

      - reason: Hear of interruptions in time to drain a node
        when: [interruption-queue]
        actions: [sqs:DeleteMessage, sqs:GetQueueUrl, sqs:ReceiveMessage]
        resources: ["arn:${partition}:sqs:${region}:${account}:${queue|${cluster}}"]
        phases: [run]
      - reason: Let EventBridge put interruptions on the queue
        when: [interruption-queue]
        by: events.amazonaws.com
        actions: [sqs:SendMessage]
        resources: ["arn:${partition}:sqs:${region}:${account}:${queue|${cluster}}"]
        context: { aws:SourceAccount: "${account}" }
        phases: [run]
      - reason: Keep new nodes out of a zone that traffic has left
        when: [zonal-shift]
        actions: [arc-zonal-shift:GetManagedResource]
        resources: ["*"]
        context: { arc-zonal-shift:ResourceIdentifier: "arn:${partition}:eks:${region}:${account}:cluster/${cluster}" }
        phases: [run]

      - owns:
          tag: kubernetes.io/cluster/${cluster}
          value: owned
          types:
            ec2:fleet: [CreateFleet]
            ec2:instance: [CreateFleet, RunInstances]
            ec2:launch-template: [CreateLaunchTemplate]
            ec2:network-interface: [RunInstances]
            ec2:spot-instances-request: [RunInstances]
            ec2:volume: [CreateFleet, RunInstances]
            iam:instance-profile: [CreateInstanceProfile]
        source: stack
