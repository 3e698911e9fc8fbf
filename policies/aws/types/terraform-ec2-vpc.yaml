schema: iamready.needs/v1
name: terraform-ec2-vpc
cloud: aws
about: What Terraform's VPCs, subnets, gateways and routes need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/ec2
  actions: https://docs.aws.amazon.com/service-authorization/latest/reference/
source: provider

types:
  # Clearing away what GuardDuty left in a VPC or subnet is tried, and may fail (pull request 46953 of the provider).
  aws_vpc:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${values.id}"]
    tolerated:
      - ec2:DeleteSecurityGroup
      - ec2:DeleteVpcEndpoints
      - ec2:DescribeNetworkAcls
      - ec2:DescribeRouteTables
      - ec2:DescribeSecurityGroups
      - ec2:DescribeVpcEndpoints
    needs:
      - reason: Tag the new VPC
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpc }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the VPC's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Change the VPC's IPv6 range
        if_field:
          - changed.assign_generated_ipv6_cidr_block
          - changed.ipv6_cidr_block
          - changed.ipv6_cidr_block_network_border_group
          - changed.ipv6_ipam_pool_id
          - changed.ipv6_netmask_length
        actions: [ec2:AssociateVpcCidrBlock, ec2:DisassociateVpcCidrBlock]
        phases: [update]
        possible: true
        inferred: true
      - reason: Set the VPC's DNS and metrics options
        if_field:
          - values.enable_dns_hostnames=true
          - values.enable_dns_support=false
          - values.enable_network_address_usage_metrics=true
        actions: [ec2:ModifyVpcAttribute]
        phases: [create]
        possible: true
        inferred: true

  aws_vpc_ipv4_cidr_block_association:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"]

  aws_subnet:
    resources: ["arn:${partition}:ec2:${region}:${account}:subnet/${values.id}"]
    tolerated: [ec2:DescribeVpcEndpoints, ec2:DescribeVpcs, ec2:ModifyVpcEndpoint]
    needs:
      - reason: Create the subnet
        actions: [ec2:CreateSubnet]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new subnet
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateSubnet }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the subnet's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Set the subnet's address and DNS options
        if_field:
          - values.assign_ipv6_address_on_creation=true
          - values.enable_dns64=true
          - values.enable_resource_name_dns_a_record_on_launch=true
          - values.enable_resource_name_dns_aaaa_record_on_launch=true
          - values.map_customer_owned_ip_on_launch=true
          - values.map_public_ip_on_launch=true
        actions: [ec2:ModifySubnetAttribute]
        phases: [create]
      - reason: Set the subnet's other options
        if_field:
          - values.customer_owned_ipv4_pool
          - values.enable_lni_at_device_index
          - values.private_dns_hostname_type_on_launch
          - values.ipv6_native=true
        actions: [ec2:ModifySubnetAttribute]
        phases: [create]
        possible: true
      - reason: Change the subnet's options
        if_field:
          - changed.assign_ipv6_address_on_creation
          - changed.enable_dns64
          - changed.enable_resource_name_dns_a_record_on_launch
          - changed.enable_resource_name_dns_aaaa_record_on_launch
          - changed.map_customer_owned_ip_on_launch
          - changed.map_public_ip_on_launch
          - changed.customer_owned_ipv4_pool
          - changed.enable_lni_at_device_index
          - changed.private_dns_hostname_type_on_launch
        actions: [ec2:ModifySubnetAttribute]
        phases: [update]
      - reason: Change the subnet's IPv6 range
        if_field: [changed.ipv6_cidr_block]
        actions: [ec2:AssociateSubnetCidrBlock, ec2:DisassociateSubnetCidrBlock]
        phases: [create, update]
        possible: true

  aws_internet_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.id}"]
    needs:
      - reason: Tag the new internet gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateInternetGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the internet gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Attach the gateway to its VPC
        if_field: [values.vpc_id]
        actions: [ec2:AttachInternetGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Move the gateway to another VPC
        if_field: [changed.vpc_id]
        actions: [ec2:AttachInternetGateway, ec2:DetachInternetGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [update]
        possible: true
      - reason: Detach the gateway from its VPC
        if_field: [values.vpc_id]
        actions: [ec2:DetachInternetGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [delete]

  aws_internet_gateway_attachment:
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:internet-gateway/${values.internet_gateway_id}"
      - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"

  aws_egress_only_internet_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:egress-only-internet-gateway/${values.id}"]
    needs:
      - reason: Create the egress-only gateway
        actions: [ec2:CreateEgressOnlyInternetGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:egress-only-internet-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new egress-only gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateEgressOnlyInternetGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the egress-only gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_eip:
    resources: ["arn:${partition}:ec2:${region}:${account}:elastic-ip/${values.allocation_id}"]
    needs:
      - reason: Tag the new address
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: AllocateAddress }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the address's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Move the address
        if_field: [changed.associate_with_private_ip, changed.instance, changed.network_interface]
        actions: [ec2:AssociateAddress, ec2:DisassociateAddress]
        phases: [update]
        possible: true
        inferred: true

  aws_nat_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:natgateway/${values.id}"]
    needs:
      - reason: Create the NAT gateway
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new NAT gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateNatGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the NAT gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Put the NAT gateway in its subnet
        if_field: [values.subnet_id]
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_id}"
        phases: [create]
      - reason: Give the NAT gateway its address
        if_field: [values.allocation_id]
        actions: [ec2:CreateNatGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:elastic-ip/${values.allocation_id}"
        phases: [create]
      - reason: Change the NAT gateway's other addresses
        if_field:
          - changed.availability_zone_address
          - changed.secondary_allocation_ids
          - changed.secondary_private_ip_address_count
          - changed.secondary_private_ip_addresses
        actions:
          - ec2:AssignPrivateNatGatewayAddress
          - ec2:AssociateNatGatewayAddress
          - ec2:DescribeAvailabilityZones
          - ec2:DisassociateNatGatewayAddress
          - ec2:UnassignPrivateNatGatewayAddress
        resources:
          - "arn:${partition}:ec2:${region}:${account}:natgateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:elastic-ip/*"
        phases: [update]
        possible: true
        inferred: true

  aws_route_table:
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${values.id}"]
    needs:
      - reason: Create the route table
        actions: [ec2:CreateRouteTable]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:route-table/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new route table
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateRouteTable }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the route table's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_default_route_table:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${values.default_route_table_id}"]

  aws_route:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${values.route_table_id}"]

  aws_route_table_association:
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:route-table/${values.route_table_id}"
      - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_id}"

  aws_main_route_table_association:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${values.route_table_id}"]

  aws_vpc_dhcp_options:
    resources: ["arn:${partition}:ec2:${region}:${account}:dhcp-options/${values.id}"]
    needs:
      - reason: Tag the new DHCP option set
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateDhcpOptions }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the DHCP option set's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_vpc_dhcp_options_association:
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:dhcp-options/${values.dhcp_options_id}"
      - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"

  data.aws_vpc:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${values.id}"]
    tolerated: [ec2:DescribeRouteTables]
