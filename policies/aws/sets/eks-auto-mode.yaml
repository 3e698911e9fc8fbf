schema: iamready.needs/v1
name: eks-auto-mode
cloud: aws
about: What EKS Auto Mode does with the cluster's role
sources:
  compute: https://github.com/zoph-io/IAMTrail/blob/92988a2c725abec351b14544084eeedbc8bf47ef/policies/AmazonEKSComputePolicy
  policies: https://github.com/awsdocs/amazon-eks-user-guide/blob/4d52b4d05e3478582e7d10a73cbd9ba9194dd5f7/latest/ug/security/iam-reference/security-iam-awsmanpol.adoc
source: policies
variables:
  cluster: { about: The cluster's name }
  role-prefix: { about: How the names of new roles and instance profiles begin, default: eksctl- }
  auto-mode-role: { about: The name of the role for Auto Mode's nodes }
  node-pool: { about: The name of one of Auto Mode's NodePools }
  node-class: { about: The name of one of Auto Mode's NodeClasses }
  node: { about: A node's name }
# Auto Mode's code is not public, so the calls and their tags are those that its managed policies allow for.
# The policies compare each tag with one that EKS puts on the role's session.
needs:
  - reason: Launch nodes
    actions: [ec2:CreateFleet, ec2:RunInstances]
    resources:
      - &fleets arn:${partition}:ec2:${region}:${account}:fleet/*
      - &instances arn:${partition}:ec2:${region}:${account}:instance/*
      - &interfaces arn:${partition}:ec2:${region}:${account}:network-interface/*
      - &volumes arn:${partition}:ec2:${region}:${account}:volume/*
      - arn:${partition}:ec2:${region}::image/*
      - &groups arn:${partition}:ec2:${region}:${account}:security-group/*
      - &subnets arn:${partition}:ec2:${region}:${account}:subnet/*
    context: &node-tags
      aws:PrincipalTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:kubernetes-node-class-name: ${node-class}
      aws:RequestTag/eks:kubernetes-node-pool-name: ${node-pool}
      aws:TagKeys:
        - eks:eks-cluster-name
        - eks:kubernetes-node-class-name
        - eks:kubernetes-node-pool-name
        - kubernetes.io/cluster/${cluster}
    source: compute
    inferred: true
  - reason: Write the nodes' launch templates
    actions: [ec2:CreateLaunchTemplate]
    resources: [&templates "arn:${partition}:ec2:${region}:${account}:launch-template/*"]
    context: *node-tags
    source: compute
    inferred: true
  - reason: Launch nodes from those templates
    actions: [ec2:CreateFleet, ec2:RunInstances]
    resources: [*templates]
    context: &owned
      aws:PrincipalTag/eks:eks-cluster-name: ${cluster}
      aws:ResourceTag/eks:eks-cluster-name: ${cluster}
    source: compute
    inferred: true
  - reason: Tag nodes as they are launched
    actions: [ec2:CreateTags]
    resources: [*fleets, *instances, *volumes]
    context: { ec2:CreateAction: CreateFleet }
    source: compute
    inferred: true
  - reason: Tag the nodes' launch templates
    actions: [ec2:CreateTags]
    resources: [*templates]
    context: { ec2:CreateAction: CreateLaunchTemplate }
    source: compute
    inferred: true
  - reason: Put the nodes' role in their instance profile
    actions: [iam:AddRoleToInstanceProfile]
    resources: ["arn:${partition}:iam::${account}:instance-profile/eks*"]
    source: compute
  - reason: Launch nodes with their role
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${auto-mode-role|${role-prefix}*}"]
    context: { iam:PassedToService: "ec2.${dns-suffix}" }
    source: compute

  - reason: Give nodes more network interfaces
    actions: [ec2:CreateNetworkInterface]
    resources: [*groups, *interfaces, *subnets]
    context:
      aws:PrincipalTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:kubernetes-cni-node-name: ${node}
      aws:TagKeys: [eks:eks-cluster-name, eks:kubernetes-cni-node-name]
    inferred: true
  - reason: Tag the network interfaces
    actions: [ec2:CreateTags]
    resources: [*interfaces]
    context: { ec2:CreateAction: CreateNetworkInterface }
  - reason: Give pods addresses
    actions: [ec2:AssignPrivateIpAddresses, ec2:AttachNetworkInterface, ec2:DetachNetworkInterface, ec2:UnassignPrivateIpAddresses]
    resources: [*instances, *interfaces]
    context: *owned

  - reason: Create volumes for pods
    actions: [ec2:CreateVolume]
    resources: [*volumes]
    context:
      aws:PrincipalTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:eks-cluster-name: ${cluster}
      aws:TagKeys:
        - CSIVolumeName
        - KubernetesCluster
        - Name
        - ebs.csi.eks.amazonaws.com/cluster
        - eks:eks-cluster-name
        - kubernetes.io/cluster/${cluster}
        - kubernetes.io/created-for/pv/name
        - kubernetes.io/created-for/pvc/name
        - kubernetes.io/created-for/pvc/namespace
    phases: [run]
    inferred: true
  - reason: Tag the volumes
    actions: [ec2:CreateTags]
    resources: [*volumes]
    context: { ec2:CreateAction: CreateVolume }
    phases: [run]
  - reason: Move volumes between nodes
    actions: [ec2:AttachVolume, ec2:DetachVolume]
    resources: [*instances, *volumes]
    context: *owned
    phases: [run]

  - reason: Give Services and Ingresses load balancers
    actions:
      - ec2:CreateSecurityGroup
      - elasticloadbalancing:CreateListener
      - elasticloadbalancing:CreateLoadBalancer
      - elasticloadbalancing:CreateRule
      - elasticloadbalancing:CreateTargetGroup
    resources:
      - *groups
      - arn:${partition}:ec2:${region}:${account}:vpc/*
      - arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/*/*/*
      - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/*/*
      - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/*/*
      - &target-groups arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/*/*
    context:
      aws:PrincipalTag/eks:eks-cluster-name: ${cluster}
      aws:RequestTag/eks:eks-cluster-name: ${cluster}
      aws:TagKeys:
        - eks:eks-cluster-name
        - ingress.eks.amazonaws.com/resource
        - ingress.eks.amazonaws.com/stack
        - service.eks.amazonaws.com/resource
        - service.eks.amazonaws.com/stack
    phases: [run]
    inferred: true
  - reason: Send their traffic to pods
    actions: [elasticloadbalancing:RegisterTargets]
    resources: [*target-groups]
    phases: [run]
    inferred: true
