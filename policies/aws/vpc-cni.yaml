schema: iamready.workload/v1
name: vpc-cni
cloud: aws
about: The Amazon VPC CNI, which gives pods addresses in the VPC
sources:
  code: https://github.com/aws/amazon-vpc-cni-k8s/blob/b52188387f2e2f10bf289ace929d6a63b176a4fa/pkg/awsutils/awsutils.go
  start: https://github.com/aws/amazon-vpc-cni-k8s/blob/b52188387f2e2f10bf289ace929d6a63b176a4fa/pkg/ipamd/ipamd.go
  logs: https://github.com/awsdocs/amazon-eks-user-guide/blob/4d52b4d05e3478582e7d10a73cbd9ba9194dd5f7/latest/ug/networking/network-policies-troubleshooting.adoc
source: code
variables:
  cluster-name: { about: "The CNI's CLUSTER_NAME setting. Default: the cluster's name" }
  subnet: { about: The id of a subnet that pods get their addresses from }
  security-group: { about: The id of a security group of the pods' network interfaces }
features:
  ipv6: { about: Pods get IPv6 addresses }
  subnet-discovery: { about: "Subnets are chosen by their tags, unless ENABLE_SUBNET_DISCOVERY is false", default: true }
  cluster-tag: { about: "Network interfaces are tagged with the cluster's name, as with CLUSTER_NAME" }
  policy-logs: { about: The network policy agent writes to CloudWatch Logs }
documents:
  terraform/aws_eks_addon:
    select: [{ if_field: [addon_name=vpc-cni] }]
    service_accounts:
      - { name: { value: aws-node }, namespace: { from: namespace_config.namespace, value: kube-system }, role: { from: service_account_role_arn } }
  terraform/aws_iam_role:
    features:
      ipv6:
        - { if_field: [related.cluster.kubernetes_network_config.ip_family=ipv6] }
        # Where the plan does not show the cluster, a role that is for IPv6 alone does.
        - { if_field: [related.grants.actions=ec2:AssignIpv6Addresses], unless_field: [related.cluster.address, related.grants.actions=ec2:AssignPrivateIpAddresses] }
  chart/aws-vpc-cni:
    service_accounts: [{ at: values.serviceAccount, name: { from: values.fullnameOverride, value: aws-node } }]
    switches:
      ipv6: values.env.ENABLE_IPv6
      subnet-discovery: values.env.ENABLE_SUBNET_DISCOVERY
      policy-logs: values.nodeAgent.enableCloudWatchLogs
    features:
      cluster-tag: [{ if_field: [values.env.CLUSTER_NAME] }]
    variables:
      cluster-name: { from: values.env.CLUSTER_NAME }
  crd.k8s.amazonaws.com/ENIConfig:
    part_of: controller
    variables:
      subnet: { from: spec.subnet }
      security-group: { from: spec.securityGroups, otherwise: unknown }
sets:
  interfaces:
    - reason: Create a network interface for pods
      unless: [cluster-tag]
      actions: [ec2:CreateNetworkInterface]
      resources: &interfaces ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
    - reason: Create a network interface with the cluster's tag
      when: [cluster-tag]
      actions: [ec2:CreateNetworkInterface]
      resources: *interfaces
      context: { aws:RequestTag/cluster.k8s.amazonaws.com/name: "${cluster-name|${cluster}}", aws:RequestTag/eks:eni:owner: amazon-vpc-cni }
    - reason: Tag a network interface as it is created
      actions: [ec2:CreateTags]
      resources: *interfaces
      context: { ec2:CreateAction: CreateNetworkInterface }
    - reason: Put a network interface in the pods' subnet and security groups
      actions: [ec2:CreateNetworkInterface]
      resources:
        - &groups arn:${partition}:ec2:${region}:${account}:security-group/${security-group}
        - arn:${partition}:ec2:${region}:${account}:subnet/${subnet}
    - reason: Keep a network interface's security groups current
      actions: [ec2:ModifyNetworkInterfaceAttribute]
      resources: [*groups]
    - reason: Attach network interfaces to a node, and detach them
      actions: [ec2:AttachNetworkInterface, ec2:DescribeInstances, ec2:DetachNetworkInterface, ec2:ModifyNetworkInterfaceAttribute]
      resources: ["arn:${partition}:ec2:${region}:${account}:instance/*"]
    - reason: Give pods IPv4 addresses, and return those that are spare
      unless: [cluster-tag]
      actions: &manage
        - ec2:AssignPrivateIpAddresses
        - ec2:AttachNetworkInterface
        - ec2:DeleteNetworkInterface
        - ec2:DetachNetworkInterface
        - ec2:ModifyNetworkInterfaceAttribute
        - ec2:UnassignPrivateIpAddresses
      resources: *interfaces
    - reason: Give pods IPv4 addresses, and return those that are spare
      when: [cluster-tag]
      actions: *manage
      resources: *interfaces
      context:
        aws:ResourceTag/cluster.k8s.amazonaws.com/name: ${cluster-name|${cluster}}
        ec2:ResourceTag/cluster.k8s.amazonaws.com/name: ${cluster-name|${cluster}}
identities:
  controller:
    about: The role of the aws-node service account, else the nodes' role
    runs_on: eks-pod
    service_accounts: [aws-node]
    needs:
      # The CNI does not start on an instance type that is newer than its own table unless it can look it up.
      - reason: Find a node's network interfaces, and how many it can have
        actions: [ec2:DescribeInstanceTypes, ec2:DescribeNetworkInterfaces]
      - reason: See which subnets are meant for pods
        when: [subnet-discovery]
        actions: [ec2:DescribeSubnets]
        source: start
      - reason: Tag the network interfaces that a node starts with
        actions: [ec2:CreateTags]
        resources: *interfaces
        context: { ec2:CreateAction: null }
        source: start
      - { use: interfaces, unless: [ipv6] }
      - reason: Give pods IPv6 addresses
        when: [ipv6]
        actions: [ec2:AssignIpv6Addresses]
        resources: *interfaces
      - reason: Find the log group for network policy decisions
        when: [policy-logs]
        actions: [logs:DescribeLogGroups]
        resources: ["*"]
        source: logs
      - reason: Log network policy decisions
        when: [policy-logs]
        actions: [logs:CreateLogGroup, logs:CreateLogStream, logs:PutLogEvents]
        resources:
          - arn:${partition}:logs:${region}:${account}:log-group:/aws/eks/${cluster}/cluster
          - arn:${partition}:logs:${region}:${account}:log-group:/aws/eks/${cluster}/cluster:log-stream:*
        source: logs
        inferred: true
