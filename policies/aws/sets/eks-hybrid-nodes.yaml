schema: iamready.needs/v1
name: eks-hybrid-nodes
cloud: aws
about: The credentials and routes that eksctl sets up for nodes outside AWS
sources:
  roles: https://github.com/eksctl-io/eksctl/blob/99984adb6164ece593c0728523b7f497ea61d60e/pkg/cfn/builder/iam.go
  handlers: https://github.com/hashicorp/terraform-provider-awscc/tree/f995d4f4139602dbb9044f3108702f2a1837a872/internal/service/cloudformation/schemas
source: handlers
variables:
  role-prefix: { about: How the names of new roles and instance profiles begin, default: eksctl- }
  remote-gateway: { about: The id of the gateway that leads to hybrid nodes }
features:
  service-linked-roles: { about: The account may not have its service-linked roles yet, default: true }
  roles-anywhere: { about: Hybrid nodes get credentials from IAM Roles Anywhere }
  transit-gateway: { about: The new VPC reaches hybrid nodes through a transit gateway }
  vpn-gateway: { about: The new VPC reaches hybrid nodes through a virtual private gateway }
needs:
  - reason: Trust the certificates of hybrid nodes
    when: [roles-anywhere]
    actions: [rolesanywhere:CreateProfile, rolesanywhere:CreateTrustAnchor, rolesanywhere:TagResource]
    resources: &anywhere
      - arn:${partition}:rolesanywhere:${region}:${account}:profile/*
      - arn:${partition}:rolesanywhere:${region}:${account}:trust-anchor/*
    phases: [create]
  - reason: Give hybrid nodes their role
    when: [roles-anywhere]
    actions: [iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${role-prefix}*"]
    context: { iam:PassedToService: rolesanywhere.amazonaws.com }
    phases: [create]
    source: roles
    inferred: true
  - reason: Create the account's first trust anchor
    when: [roles-anywhere, service-linked-roles]
    actions: [iam:CreateServiceLinkedRole]
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/rolesanywhere.amazonaws.com/AWSServiceRoleForRolesAnywhere"]
    context: { iam:AWSServiceName: rolesanywhere.amazonaws.com }
    phases: [create]
    inferred: true
  - reason: Delete the trust anchor and its profile
    when: [roles-anywhere]
    actions: [rolesanywhere:DeleteProfile, rolesanywhere:DeleteTrustAnchor]
    resources: *anywhere
    phases: [delete]

  # A transit gateway is often shared from another account.
  - reason: Attach the VPC to the transit gateway
    when: [transit-gateway]
    actions: [ec2:CreateTransitGatewayVpcAttachment, ec2:DescribeTransitGatewayVpcAttachments]
    resources:
      - arn:${partition}:ec2:${region}:${account}:subnet/*
      - arn:${partition}:ec2:${region}:*:transit-gateway/${remote-gateway}
      - &attachments arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/*
      - &vpcs arn:${partition}:ec2:${region}:${account}:vpc/*
    phases: [create]
  - reason: Tag the attachment
    when: [transit-gateway]
    actions: [ec2:CreateTags]
    resources: [*attachments]
    phases: [create]
  - reason: Detach the VPC from the transit gateway
    when: [transit-gateway]
    actions: [ec2:DeleteTransitGatewayVpcAttachment, ec2:DescribeTransitGatewayVpcAttachments]
    resources: [*attachments]
    phases: [delete]

  - reason: Attach the virtual private gateway
    when: [vpn-gateway]
    actions: [ec2:AttachVpnGateway, ec2:DescribeVpnGateways]
    resources: &vpn [*vpcs, "arn:${partition}:ec2:${region}:${account}:vpn-gateway/${remote-gateway}"]
    phases: [create]
  - reason: Detach the virtual private gateway
    when: [vpn-gateway]
    actions: [ec2:DescribeVpnGateways, ec2:DetachVpnGateway]
    resources: *vpn
    phases: [delete]
