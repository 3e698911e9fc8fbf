schema: iamready.needs/v1
name: cloudformation-ec2
cloud: aws
about: What CloudFormation's VPC resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  private-dns: https://github.com/hasura/ddn-docs/pull/1075
source: handlers

types:
  "AWS::EC2::VPC":
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
    needs:
      - reason: Tag the new VPC
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpc }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the VPC
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Set the VPC's DNS options
        if_field: [values.EnableDnsHostnames, values.EnableDnsSupport]
        actions: [ec2:ModifyVpcAttribute]
        phases: [create]
        possible: true
        inferred: true
      - reason: Enforce encryption in the VPC
        if_field: [values.VpcEncryptionControl]
        actions: [ec2:CreateVpcEncryptionControl]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::Subnet":
    resources: ["arn:${partition}:ec2:${region}:${account}:subnet/*"]
    needs:
      - reason: Create the subnet
        actions: [ec2:CreateSubnet]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:subnet/*"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
        phases: [create]
      - reason: Tag the new subnet
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateSubnet }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the subnet
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Set the subnet's address and DNS options
        if_field:
          - values.MapPublicIpOnLaunch
          - values.AssignIpv6AddressOnCreation
          - values.EnableDns64
          - values.EnableLniAtDeviceIndex
          - values.PrivateDnsNameOptionsOnLaunch
        actions: [ec2:ModifySubnetAttribute]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::InternetGateway":
    resources: ["arn:${partition}:ec2:${region}:${account}:internet-gateway/*"]
    needs:
      - reason: Tag the new internet gateway
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateInternetGateway }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the internet gateway
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::VPCGatewayAttachment":
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
      - "arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.InternetGatewayId}"
      - "arn:${partition}:ec2:${region}:${account}:vpn-gateway/${values.VpnGatewayId}"
    needs:
      - reason: Attach the internet gateway
        if_field: [values.InternetGatewayId]
        actions: [ec2:AttachInternetGateway]
        phases: [create]
        inferred: true
      - reason: Attach the VPN gateway
        if_field: [values.VpnGatewayId]
        actions: [ec2:AttachVpnGateway]
        phases: [create]
        inferred: true
      - reason: Read the internet gateway
        if_field: [values.InternetGatewayId]
        actions: [ec2:DescribeInternetGateways]
        phases: [create, run]
        possible: true
        inferred: true
      - reason: Read the VPN gateway
        if_field: [values.VpnGatewayId]
        actions: [ec2:DescribeVpnGateways]
        phases: [create, run]
        possible: true
        inferred: true

  "AWS::EC2::EIP":
    resources: ["arn:${partition}:ec2:${region}:${account}:elastic-ip/*"]
    needs:
      - reason: Tag the new address
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: AllocateAddress }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the address
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Give the address to its instance
        if_field: [values.InstanceId]
        actions: [ec2:AssociateAddress]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:elastic-ip/*"
          - "arn:${partition}:ec2:${region}:${account}:instance/${values.InstanceId}"
        phases: [create]
        inferred: true
      - reason: Take over the address from another account
        if_field: [values.TransferAddress]
        actions: [ec2:AcceptAddressTransfer]
        phases: [create]
        inferred: true

  "AWS::EC2::NatGateway":
    resources: ["arn:${partition}:ec2:${region}:${account}:natgateway/*"]
    needs:
      - reason: Create the NAT gateway
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/*"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
        phases: [create]
      - reason: Tag the new NAT gateway
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateNatGateway }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the NAT gateway
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Put the NAT gateway in its subnet
        if_field: [values.SubnetId]
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/*"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.SubnetId}"
        phases: [create]
        inferred: true
      - reason: Give the NAT gateway its address
        if_field: [values.AllocationId]
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/*"
          - "arn:${partition}:ec2:${region}:${account}:elastic-ip/${values.AllocationId}"
        phases: [create]
        inferred: true

  "AWS::EC2::RouteTable":
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/*"]
    needs:
      - reason: Create the route table
        actions: [ec2:CreateRouteTable]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:route-table/*"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
        phases: [create]
      - reason: Tag the new route table
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateRouteTable }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the route table
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::Route":
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${values.RouteTableId}"]
    needs:
      - reason: Look up the route's network interface
        if_field: [values.InstanceId, values.NetworkInterfaceId]
        actions: [ec2:DescribeNetworkInterfaces]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::SubnetRouteTableAssociation":
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:route-table/${values.RouteTableId}"
      - "arn:${partition}:ec2:${region}:${account}:subnet/${values.SubnetId}"

  "AWS::EC2::SecurityGroup":
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/*"]
    needs:
      - reason: Create the security group
        actions: [ec2:CreateSecurityGroup]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/*"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
        phases: [create]
      - reason: Tag the new security group
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateSecurityGroup }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the security group
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Add its inbound rules
        if_field: [values.SecurityGroupIngress]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        phases: [create]
        inferred: true
      - reason: Replace the allow-all outbound rule with its own
        if_field: [values.SecurityGroupEgress]
        actions: [ec2:AuthorizeSecurityGroupEgress, ec2:RevokeSecurityGroupEgress]
        phases: [create]
        possible: true
        inferred: true

  "AWS::EC2::SecurityGroupIngress":
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.GroupId}"]

  "AWS::EC2::SecurityGroupEgress":
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.GroupId}"]

  "AWS::EC2::VPCEndpoint":
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
    requests:
      - actions: [ec2:CreateVpcEndpoint]
        context: { ec2:VpceServiceName: { from: values.ServiceName, otherwise: unknown } }
    needs:
      - reason: Create the endpoint
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.VpcId}"
        phases: [create]
      - reason: Tag the new endpoint
        if_field: [values.Tags]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpcEndpoint }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the endpoint
        unless_field: [values.Tags]
        actions: [ec2:CreateTags]
        phases: [create]
        possible: true
        inferred: true
      - reason: Add the endpoint to route tables
        if_field: [values.RouteTableIds]
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
          - "arn:${partition}:ec2:${region}:${account}:route-table/${values.RouteTableIds}"
        phases: [create]
        inferred: true
      - reason: Put the endpoint in subnets and security groups
        if_field: [values.SubnetIds]
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.SubnetIds}"
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.SecurityGroupIds}"
        phases: [create]
        inferred: true
      - reason: Give the VPC the service's private DNS name
        if_field: [values.PrivateDnsEnabled=true]
        actions: [route53:AssociateVPCWithHostedZone]
        resources: ["arn:${partition}:route53:::hostedzone/*"]
        phases: [create]
        possible: true
        source: private-dns
        inferred: true
      - reason: Join the service network
        if_field: [values.ServiceNetworkArn]
        actions: [vpc-lattice:CreateServiceNetworkVpcEndpointAssociation]
        resources: ["*"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Reach a service in another region
        if_field: [values.ServiceRegion]
        actions: [vpce:AllowMultiRegion]
        phases: [create]
        possible: true
        inferred: true
