schema: iamready.workload/v1
name: capa
cloud: aws
about: Cluster API Provider AWS, with the roles of its clusterawsadm stack
versions: [v0.6.6, v1.2.0, v2.0.2, v2.11.1]
sources:
  network: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/network
  groups: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/securitygroup
  machines: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/ec2
  balancer: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/elb
  pools: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/autoscaling
  bucket: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/s3
  events: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/instancestate
  mappings: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/pkg/cloud/services/iamauth
  stack: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/cmd/clusterawsadm/cloudformation/bootstrap
variables:
  cluster: { about: "The cluster's name, with - in place of each dot" }
  hook-role: { about: The role that a machine pool's lifecycle hook names }
  bucket: { about: The S3 bucket for bootstrap data }
features:
  eks: { about: Clusters whose control plane is EKS, default: true, default_since: v1.2.0 }
  existing-vpc: { about: The cluster goes into a VPC that you manage }
  self-hosted: { about: The controllers also run on a control plane machine and use its role, default: true }
  s3-bucket: { about: "Bootstrap data is kept in an S3 bucket, as Ignition needs (from v2.0.2)" }
  eventbridge: { about: The controllers hear of stopped machines through EventBridge }
  machine-pools: { about: Machine pools that are Auto Scaling groups }
  suspend-processes: { about: Machine pools that pause Auto Scaling processes (from v2.0.2) }
  spot: { about: Machines that are Spot Instances }
  ipv6: { about: A VPC with IPv6 (from v2.0.2) }
  secondary-cidr: { about: A second address range in the VPC }
  ipam: { about: The VPC's addresses come from an IPAM pool (from v2.11.1) }
  public-ip-pool: { about: Machines take public addresses from a pool of your own (from v2.11.1) }
  wavelength: { about: Subnets in Wavelength Zones (from v2.11.1) }
  empty-default-group: { about: The VPC's default security group is emptied of rules (from v2.11.1) }
  hook-roles: { about: Lifecycle hooks that notify through a role (from v2.11.1) }
  placement-groups: { about: Machines in a placement group (from v2.11.1) }
  capacity-reservations: { about: Machines in a Capacity Reservation (from v2.11.1) }
  ipv6-pool: { about: The VPC's IPv6 addresses come from a pool of your own (from v2.0.2) }
  application-load-balancer: { about: The API server's load balancer is of type alb (from v2.11.1) }
  gateway-load-balancer: { about: "The API server's load balancer is of type elb, which makes a Gateway Load Balancer (from v2.11.1)" }
  dedicated-hosts: { about: The controllers allocate Dedicated Hosts (from v2.11.1) }
unseen:
  - whether the instance profiles have the names that the machines ask for
  - service quotas
sets:
  controllers:
    - use: capa-controllers
    - use: capa-eks
    # The role is looked up by the instance profile's name.
    - reason: Find the workers' role, to map it in aws-auth
      since: v2.11.1
      when: [eks]
      actions: [iam:GetRole]
      resources: ["arn:${partition}:iam::${account}:role/${nodes-role|nodes${suffix}}"]
      phases: [create, run, update]
      source: mappings
    - reason: Tag the NAT gateways in the public subnets of a VPC that you manage
      since: v2.11.1
      when: [existing-vpc]
      actions: [ec2:CreateTags]
      resources: ["arn:${partition}:ec2:${region}:${account}:natgateway/*"]
      phases: [create, update]
      source: network
    - use: capa-machine-pools
      when: [machine-pools]
    - use: capa-spot
      when: [spot]
    - use: capa-ipv6
      when: [ipv6]
      unless: [existing-vpc]
    - use: network-load-balancer
      since: v2.11.1
    - use: bucket
      since: v2.0.2
      when: [s3-bucket]
    - use: machine-events
      when: [eventbridge]
    - use: rare-options

  network-load-balancer:
    - reason: Read the API server's listeners and targets
      actions:
        - elasticloadbalancing:DescribeListeners
        - elasticloadbalancing:DescribeTargetGroups
        - elasticloadbalancing:DescribeTargetHealth
      source: balancer
    - reason: Put a network load balancer in front of the API server
      actions:
        - elasticloadbalancing:AddTags
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:CreateTargetGroup
        - elasticloadbalancing:ModifyLoadBalancerAttributes
        - elasticloadbalancing:ModifyTargetGroupAttributes
        - elasticloadbalancing:SetSecurityGroups
        - elasticloadbalancing:SetSubnets
      resources:
        - arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/*/*/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/*/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/*/*
      phases: [create, update]
      source: balancer
    - reason: Drop tags that the network load balancer should no longer have
      actions: [elasticloadbalancing:RemoveTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/*/*"]
      phases: [update]
      source: balancer
    - reason: Let Elastic Load Balancing check the balancer's security groups
      actions: [ec2:GetSecurityGroupsForVpc]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
      phases: [create, update]
      source: stack
      inferred: true
    - reason: Add control plane machines to the network load balancer and take them out
      actions: [elasticloadbalancing:DeregisterTargets, elasticloadbalancing:RegisterTargets]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/*/*"]
      source: balancer
    - reason: Remove the API server's listeners
      actions: [elasticloadbalancing:DeleteListener]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/*/*/*"]
      phases: [delete]
      source: balancer

  # Machines read the bucket through its own policy, so their roles need nothing.
  bucket:
    - reason: Create the bucket for bootstrap data and let machines read it
      actions: [s3:CreateBucket, s3:PutBucketPolicy]
      resources: ["arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}"]
      phases: [create, run, update]
      source: bucket
    - reason: Tag the bucket and expire old bootstrap data
      since: v2.11.1
      actions: [s3:PutBucketTagging, s3:PutLifecycleConfiguration]
      resources: ["arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}"]
      phases: [create, run, update]
      source: bucket
    - reason: Put each machine's bootstrap data in the bucket and take it out
      actions: [s3:DeleteObject, s3:PutObject]
      resources: ["arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}/*"]
      source: bucket
    - reason: See what bootstrap data the bucket holds
      since: v2.11.1
      actions: [s3:GetObject, s3:ListBucket]
      resources:
        - arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}
        - arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}/*
      source: bucket
    - reason: Remove the bucket
      actions: [s3:DeleteBucket]
      resources: ["arn:${partition}:s3:::${bucket|cluster-api-provider-aws-*}"]
      phases: [delete]
      source: bucket
    - reason: Let the VPC reach S3 through an endpoint
      since: v2.11.1
      unless: [existing-vpc]
      actions:
        - ec2:CreateTags
        - ec2:CreateVpcEndpoint
        - ec2:DeleteVpcEndpoints
        - ec2:DescribeVpcEndpoints
        - ec2:ModifyVpcEndpoint
      resources:
        - arn:${partition}:ec2:${region}:${account}:route-table/*
        - arn:${partition}:ec2:${region}:${account}:vpc/*
        - arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*
      source: network

  machine-events:
    - reason: Create the queue for machine events
      actions: [sqs:CreateQueue, sqs:SetQueueAttributes]
      resources: ["arn:${partition}:sqs:${region}:${account}:${cluster}-queue"]
      phases: [create]
      source: events
    - reason: Send changes in the machines' state to the queue
      actions:
        - events:DescribeRule
        - events:ListTargetsByRule
        - events:PutRule
        - events:PutTargets
        - sqs:GetQueueAttributes
        - sqs:GetQueueUrl
      resources:
        - arn:${partition}:events:${region}:${account}:rule/${cluster}-ec2-rule
        - arn:${partition}:sqs:${region}:${account}:${cluster}-queue
      source: events
    - reason: Take machine events from the queue
      actions: [sqs:DeleteMessage, sqs:ReceiveMessage]
      resources: ["arn:${partition}:sqs:${region}:${account}:${cluster}-queue"]
      phases: [run]
      source: events
    - reason: Remove the rule and the queue
      actions: [events:DeleteRule, events:RemoveTargets, sqs:DeleteQueue]
      resources:
        - arn:${partition}:events:${region}:${account}:rule/${cluster}-ec2-rule
        - arn:${partition}:sqs:${region}:${account}:${cluster}-queue
      phases: [delete]
      source: events

  rare-options:
    - reason: Pause and resume a pool's Auto Scaling processes
      since: v2.0.2
      when: [suspend-processes]
      actions: [autoscaling:ResumeProcesses, autoscaling:SuspendProcesses]
      resources: ["arn:${partition}:autoscaling:${region}:${account}:autoScalingGroup:*:autoScalingGroupName/*"]
      phases: [create, update]
      source: pools
    - reason: Add the VPC's second address range, and remove it again
      when: [secondary-cidr]
      actions: [ec2:AssociateVpcCidrBlock, ec2:DisassociateVpcCidrBlock]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
      phases: [create, delete]
      source: network
    - reason: Take the VPC's addresses from your IPAM pool
      since: v2.11.1
      when: [ipam]
      unless: [existing-vpc]
      actions: [ec2:AllocateIpamPoolCidr, ec2:CreateVpc, ec2:DescribeIpamPools]
      resources: ["arn:${partition}:ec2::${account}:ipam-pool/*"]
      phases: [create]
      source: stack
    - reason: Give machines addresses from your public pool
      since: v2.11.1
      when: [public-ip-pool]
      actions:
        - ec2:AllocateAddress
        - ec2:AssociateAddress
        - ec2:DescribePublicIpv4Pools
        - ec2:DisassociateAddress
        - ec2:ReleaseAddress
      resources:
        - arn:${partition}:ec2:${region}:${account}:elastic-ip/*
        - arn:${partition}:ec2:${region}:${account}:instance/*
        - arn:${partition}:ec2:${region}:${account}:ipv4pool-ec2/*
        - arn:${partition}:ec2:${region}:${account}:network-interface/*
      source: network
    - reason: Tag the addresses taken from your public pool
      since: v2.11.1
      when: [public-ip-pool]
      actions: [ec2:CreateTags]
      resources: ["arn:${partition}:ec2:${region}:${account}:elastic-ip/*"]
      phases: [create, run, update]
      source: network
    - reason: Connect Wavelength subnets to the carrier's network
      since: v2.11.1
      when: [wavelength]
      unless: [existing-vpc]
      actions: [ec2:CreateCarrierGateway, ec2:CreateTags, ec2:DeleteCarrierGateway, ec2:DescribeCarrierGateways]
      resources:
        - arn:${partition}:ec2:${region}:${account}:carrier-gateway/*
        - arn:${partition}:ec2:${region}:${account}:vpc/*
      source: network
    - reason: Empty the VPC's default security group
      since: v2.11.1
      when: [empty-default-group]
      actions: [ec2:RevokeSecurityGroupEgress]
      resources: ["arn:${partition}:ec2:${region}:${account}:security-group/*"]
      phases: [create, run, update]
      source: groups
    - reason: Give Auto Scaling the role of a lifecycle hook
      since: v2.11.1
      when: [machine-pools, hook-roles]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${hook-role}"]
      context: { iam:PassedToService: autoscaling.amazonaws.com }
      phases: [create, update]
      source: pools
      inferred: true
    - reason: Launch machines in a placement group
      since: v2.11.1
      when: [placement-groups]
      actions: [ec2:RunInstances]
      resources: ["arn:${partition}:ec2:${region}:${account}:placement-group/*"]
      phases: [create, run, update]
      source: machines
    - reason: Launch machines in a Capacity Reservation
      since: v2.11.1
      when: [capacity-reservations]
      actions: [ec2:RunInstances]
      resources: ["arn:${partition}:ec2:${region}:${account}:capacity-reservation/*"]
      phases: [create, run, update]
      source: machines
    - reason: Take the VPC's IPv6 addresses from your pool
      since: v2.0.2
      when: [ipv6-pool]
      unless: [existing-vpc]
      actions: [ec2:CreateVpc]
      resources: ["arn:${partition}:ec2:${region}:${account}:ipv6pool-ec2/*"]
      phases: [create]
      source: network
    - reason: Put an application load balancer in front of the API server, and remove it again
      since: v2.11.1
      when: [application-load-balancer]
      actions:
        - elasticloadbalancing:AddTags
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:DeleteListener
        - elasticloadbalancing:DeleteLoadBalancer
        - elasticloadbalancing:ModifyLoadBalancerAttributes
        - elasticloadbalancing:SetSecurityGroups
        - elasticloadbalancing:SetSubnets
      resources:
        - arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/*/*/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/*/*
      phases: [create, update, delete]
      source: balancer
    - reason: Put a gateway load balancer in front of the API server, and remove it again
      since: v2.11.1
      when: [gateway-load-balancer]
      actions:
        - elasticloadbalancing:AddTags
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:DeleteListener
        - elasticloadbalancing:DeleteLoadBalancer
        - elasticloadbalancing:ModifyLoadBalancerAttributes
        - elasticloadbalancing:SetSubnets
      resources:
        - arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/*/*/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/*/*
      phases: [create, update, delete]
      source: balancer
    - reason: Allocate a Dedicated Host for a machine, and release it again
      since: v2.11.1
      when: [dedicated-hosts]
      actions: [ec2:AllocateHosts, ec2:CreateTags, ec2:DescribeHosts, ec2:ReleaseHosts]
      resources: ["arn:${partition}:ec2:${region}:${account}:dedicated-host/*"]
      source: machines

identities:
  controllers:
    about: The controllers in the management cluster
    runs_on: pod
    principal: role/controllers${suffix}
    needs:
      - use: controllers
  control-plane:
    about: The machines that run the Kubernetes control plane
    runs_on: ec2
    principal: role/control-plane${suffix}
    needs:
      - use: capa-cloud-provider
      - use: capa-nodes
      - use: controllers
        when: [self-hosted]
  nodes:
    about: The worker machines
    runs_on: ec2
    principal: role/nodes${suffix}
    needs:
      - use: capa-nodes
      - reason: Give the pods of an EKS cluster their VPC addresses
        when: [eks]
        actions:
          - ec2:AssignPrivateIpAddresses
          - ec2:AttachNetworkInterface
          - ec2:CreateNetworkInterface
          - ec2:DeleteNetworkInterface
          - ec2:DescribeInstanceTypes
          - ec2:DescribeNetworkInterfaces
          - ec2:DetachNetworkInterface
          - ec2:UnassignPrivateIpAddresses
        resources:
          - arn:${partition}:ec2:${region}:${account}:instance/*
          - arn:${partition}:ec2:${region}:${account}:network-interface/*
          - arn:${partition}:ec2:${region}:${account}:security-group/*
          - arn:${partition}:ec2:${region}:${account}:subnet/*
        phases: [create, run, update]
        source: stack
        inferred: true
      - reason: Tag and set up the network interfaces of an EKS cluster's pods
        when: [eks]
        actions: [ec2:CreateTags, ec2:ModifyNetworkInterfaceAttribute]
        resources: ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
        phases: [create, run, update]
        source: stack
        inferred: true
      - reason: Find the EKS cluster to join
        when: [eks]
        actions: [eks:DescribeCluster]
        resources: ["arn:${partition}:eks:${region}:${account}:cluster/${eks-cluster}"]
        phases: [create, run, update]
        source: stack
        inferred: true
      - reason: Give pods their IPv6 addresses
        since: v2.0.2
        when: [ipv6]
        actions: [ec2:AssignIpv6Addresses]
        resources: ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
        phases: [create, run, update]
        source: stack
        inferred: true
