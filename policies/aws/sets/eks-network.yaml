schema: iamready.needs/v1
name: eks-network
cloud: aws
about: The VPC and security groups that the creator of an EKS cluster makes
sources:
  eksctl: https://github.com/eksctl-io/eksctl/tree/99984adb6164ece593c0728523b7f497ea61d60e/pkg/cfn/builder
  terraform: https://github.com/terraform-aws-modules/terraform-aws-eks/blob/e90c877a741ab3cc4215376a70f7bcc360b6a3d2/docs/iam-permissions.md
source: terraform
features:
  new-vpc: { about: A VPC is made for the cluster, default: true }
  internet: { about: The new VPC has public subnets, default: true }
  nat: { about: The new VPC has NAT gateways, default: true }
  vpc-endpoints: { about: A fully private cluster reaches AWS through new VPC endpoints }
  ipv6: { about: Pods get IPv6 addresses }
  ipv6-ranges: { about: "The new VPC gets IPv6 ranges, though pods use IPv4" }
needs:
  - reason: Choose zones and check the network
    actions:
      - ec2:DescribeAvailabilityZones
      - ec2:DescribeInstanceTypeOfferings
      - ec2:DescribeRouteTables
      - ec2:DescribeSecurityGroups
      - ec2:DescribeSubnets
      - ec2:DescribeVpcs
    source: eksctl
  - reason: Let the control plane and the nodes reach each other
    actions: [ec2:AuthorizeSecurityGroupIngress, ec2:CreateSecurityGroup]
    resources:
      - &groups arn:${partition}:ec2:${region}:${account}:security-group/*
      - &vpcs arn:${partition}:ec2:${region}:${account}:vpc/*
    phases: [create]
  - reason: Tag the security groups
    actions: [ec2:CreateTags]
    resources: [*groups]
    phases: [create]
  - reason: Delete the security groups
    actions: [ec2:DeleteSecurityGroup, ec2:RevokeSecurityGroupIngress]
    resources: [*groups]
    phases: [delete]

  - reason: Create the VPC, its subnets and their routes
    when: [new-vpc]
    actions:
      - ec2:AssociateRouteTable
      - ec2:CreateRouteTable
      - ec2:CreateSubnet
      - ec2:CreateTags
      - ec2:CreateVpc
      - ec2:DescribeVpcAttribute
      - ec2:ModifyVpcAttribute
    resources: &network
      - &routes arn:${partition}:ec2:${region}:${account}:route-table/*
      - &subnets arn:${partition}:ec2:${region}:${account}:subnet/*
      - *vpcs
    phases: [create]
  - reason: Delete the VPC
    when: [new-vpc]
    actions: [ec2:DeleteRouteTable, ec2:DeleteSubnet, ec2:DeleteVpc, ec2:DisassociateRouteTable]
    resources: *network
    phases: [delete]

  - reason: Connect the public subnets to the internet
    when: [new-vpc, internet]
    actions:
      - ec2:AttachInternetGateway
      - ec2:CreateInternetGateway
      - ec2:CreateRoute
      - ec2:CreateTags
      - ec2:DescribeInternetGateways
      - ec2:ModifySubnetAttribute
    resources:
      - &gateways arn:${partition}:ec2:${region}:${account}:internet-gateway/*
      - *routes
      - *subnets
      - *vpcs
    phases: [create]
  - reason: Delete the internet gateway
    when: [new-vpc, internet]
    actions: [ec2:DeleteInternetGateway, ec2:DeleteRoute, ec2:DescribeInternetGateways, ec2:DetachInternetGateway]
    resources: [*gateways, *routes, *vpcs]
    phases: [delete]

  - reason: Let the private subnets out through NAT
    when: [new-vpc, internet, nat]
    actions: [ec2:AllocateAddress, ec2:CreateNatGateway, ec2:CreateTags, ec2:DescribeAddresses, ec2:DescribeNatGateways]
    resources:
      - &addresses arn:${partition}:ec2:${region}:${account}:elastic-ip/*
      - &nat arn:${partition}:ec2:${region}:${account}:natgateway/*
      - *subnets
    phases: [create]
  - reason: Delete the NAT gateways and release their addresses
    when: [new-vpc, internet, nat]
    actions: [ec2:DeleteNatGateway, ec2:DescribeAddresses, ec2:DescribeNatGateways, ec2:ReleaseAddress]
    resources: [*addresses, *nat]
    phases: [delete]

  - reason: Give the VPC and its subnets IPv6 ranges
    when: [new-vpc, ipv6]
    actions:
      - ec2:AssociateSubnetCidrBlock
      - ec2:AssociateVpcCidrBlock
      - ec2:CreateEgressOnlyInternetGateway
      - ec2:DescribeEgressOnlyInternetGateways
    resources: &ipv6
      - arn:${partition}:ec2:${region}:${account}:egress-only-internet-gateway/*
      - *subnets
      - *vpcs
    phases: [create]
    source: eksctl
    inferred: true
  - reason: Remove the IPv6 ranges and their gateway
    when: [new-vpc, ipv6]
    actions: [ec2:DeleteEgressOnlyInternetGateway, ec2:DisassociateSubnetCidrBlock, ec2:DisassociateVpcCidrBlock]
    resources: *ipv6
    phases: [delete]
    source: eksctl
    inferred: true

  - reason: Give the VPC and its subnets IPv6 ranges
    when: [new-vpc, ipv6-ranges]
    actions: [ec2:AssociateSubnetCidrBlock, ec2:AssociateVpcCidrBlock]
    resources: [*subnets, *vpcs]
    phases: [create]
    source: eksctl
    inferred: true
  - reason: Remove the IPv6 ranges
    when: [new-vpc, ipv6-ranges]
    actions: [ec2:DisassociateSubnetCidrBlock, ec2:DisassociateVpcCidrBlock]
    resources: [*subnets, *vpcs]
    phases: [delete]
    source: eksctl
    inferred: true

  - reason: Reach AWS from a VPC without internet access
    when: [vpc-endpoints]
    actions: [ec2:CreateTags, ec2:CreateVpcEndpoint, ec2:DescribeVpcEndpointServices, ec2:DescribeVpcEndpoints]
    resources: [&endpoints "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
    phases: [create]
    source: eksctl
    inferred: true
  - reason: Put the endpoints in the cluster's network
    when: [vpc-endpoints]
    actions: [ec2:CreateVpcEndpoint]
    resources: [*groups, *routes, *subnets, *vpcs]
    phases: [create]
    source: eksctl
    inferred: true
  - reason: Delete the VPC endpoints
    when: [vpc-endpoints]
    actions: [ec2:DeleteVpcEndpoints, ec2:DescribeVpcEndpoints]
    resources: [*endpoints]
    phases: [delete]
    source: eksctl
    inferred: true
