schema: iamready.needs/v1
name: terraform-ec2-links
cloud: aws
about: What Terraform's VPC endpoints, peerings, VPNs, transit gateways and flow logs need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/ec2
  actions: https://docs.aws.amazon.com/service-authorization/latest/reference/
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  private-dns: https://github.com/hasura/ddn-docs/pull/1075
source: provider

types:
  aws_vpc_endpoint:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/${values.id}"]
    requests:
      - actions: [ec2:CreateVpcEndpoint]
        context: { ec2:VpceServiceName: { from: values.service_name, otherwise: unknown } }
    needs:
      - reason: Create the endpoint
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new endpoint
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpcEndpoint }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the endpoint's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Add the endpoint to route tables
        if_field: [values.vpc_endpoint_type=Gateway]
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:route-table/${values.route_table_ids}"
        phases: [create]
        possible: true
      - reason: Put the endpoint in subnets and security groups
        if_field: [values.vpc_endpoint_type=Interface]
        actions: [ec2:CreateVpcEndpoint]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_ids}"
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_ids}"
        phases: [create]
        possible: true
      - reason: Give the VPC the service's private DNS name
        if_field: [values.private_dns_enabled=true]
        actions: [route53:AssociateVPCWithHostedZone]
        resources: ["arn:${partition}:route53:::hostedzone/*"]
        phases: [create]
        possible: true
        source: private-dns
        inferred: true
      - reason: Change the endpoint
        if_field:
          - changed.dns_options
          - changed.ip_address_type
          - changed.policy
          - changed.private_dns_enabled
          - changed.resource_configuration_arn
          - changed.route_table_ids
          - changed.security_group_ids
          - changed.service_network_arn
          - changed.service_region
          - changed.subnet_configuration
          - changed.subnet_ids
        actions: [ec2:ModifyVpcEndpoint]
        phases: [update]
        possible: true
        inferred: true

  aws_vpc_peering_connection:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc-peering-connection/${values.id}"]
    needs:
      - reason: Create the peering connection
        actions: [ec2:CreateVpcPeeringConnection]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-peering-connection/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new peering connection
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpcPeeringConnection }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the peering connection's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_customer_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:customer-gateway/${values.id}"]
    needs:
      - reason: Tag the new customer gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateCustomerGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the customer gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_vpn_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpn-gateway/${values.id}"]
    needs:
      - reason: Tag the new VPN gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateVpnGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the VPN gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Attach the gateway to its VPC
        if_field: [values.vpc_id]
        actions: [ec2:AttachVpnGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpn-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Move the gateway to another VPC
        if_field: [changed.vpc_id]
        actions: [ec2:AttachVpnGateway, ec2:DetachVpnGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpn-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [update]
        possible: true
      - reason: Detach the gateway from its VPC
        if_field: [values.vpc_id]
        actions: [ec2:DetachVpnGateway]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpn-gateway/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [delete]

  aws_ec2_transit_gateway:
    resources: ["arn:${partition}:ec2:${region}:${account}:transit-gateway/${values.id}"]
    needs:
      - reason: Tag the new transit gateway
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateTransitGateway }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the transit gateway's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Read the transit gateway's tags
        actions: [ec2:DescribeTags]
        phases: [update]
        possible: true

  aws_ec2_transit_gateway_route_table:
    resources: ["arn:${partition}:ec2:${region}:${account}:transit-gateway-route-table/${values.id}"]
    needs:
      - reason: Create the route table
        actions: [ec2:CreateTransitGatewayRouteTable]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway-route-table/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway/${values.transit_gateway_id}"
        phases: [create]
      - reason: Tag the new route table
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateTransitGatewayRouteTable }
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

  aws_ec2_transit_gateway_vpc_attachment:
    resources: ["arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/${values.id}"]
    needs:
      - reason: Create the attachment
        actions: [ec2:CreateTransitGatewayVpcAttachment]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway/${values.transit_gateway_id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_ids}"
        phases: [create]
      - reason: Tag the new attachment
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateTransitGatewayVpcAttachment }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the attachment's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Create the service-linked role, the first time this account uses transit gateways
        actions: [iam:CreateServiceLinkedRole]
        resources:
          - "arn:${partition}:iam::${account}:role/aws-service-role/transitgateway.amazonaws.com/AWSServiceRoleForVPCTransitGateway"
        context: { iam:AWSServiceName: transitgateway.amazonaws.com }
        phases: [create]
        possible: true
        source: handlers
        inferred: true

  aws_flow_log:
    resources: ["arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"]
    needs:
      - reason: Tag the new flow log
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateFlowLogs }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the flow log's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Log the traffic of the VPC
        if_field: [values.vpc_id]
        actions: [ec2:CreateFlowLogs]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Log the traffic of the subnet
        if_field: [values.subnet_id]
        actions: [ec2:CreateFlowLogs]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_id}"
        phases: [create]
      - reason: Log the traffic of the network interface
        if_field: [values.eni_id]
        actions: [ec2:CreateFlowLogs]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:network-interface/${values.eni_id}"
        phases: [create]
      - reason: Log the traffic of the transit gateway
        if_field: [values.transit_gateway_id]
        actions: [ec2:CreateFlowLogs]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway/${values.transit_gateway_id}"
        phases: [create]
      - reason: Log the traffic of the attachment
        if_field: [values.transit_gateway_attachment_id]
        actions: [ec2:CreateFlowLogs]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/${values.transit_gateway_attachment_id}"
        phases: [create]
      - reason: Create the flow log
        actions: [ec2:CreateFlowLogs]
        phases: [create]
      - reason: Give flow logs the role that writes to CloudWatch Logs
        if_field: [values.iam_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.iam_role_arn}"]
        context: { iam:PassedToService: vpc-flow-logs.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
      - reason: Deliver the log to S3 or Firehose
        if_field: [values.log_destination_type=s3, values.log_destination_type=kinesis-data-firehose]
        actions: [logs:CreateLogDelivery]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Let the log be written to the bucket
        if_field: [values.log_destination_type=s3]
        actions: [s3:GetBucketPolicy, s3:PutBucketPolicy]
        resources: ["arn:${partition}:s3:::*"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Stop delivering the log
        if_field: [values.log_destination_type=s3, values.log_destination_type=kinesis-data-firehose]
        actions: [logs:DeleteLogDelivery]
        phases: [delete]
        possible: true
        source: handlers
        inferred: true
