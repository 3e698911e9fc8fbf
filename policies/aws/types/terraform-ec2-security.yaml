schema: iamready.needs/v1
name: terraform-ec2-security
cloud: aws
about: What Terraform's security groups, network ACLs and prefix lists need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/ec2
  actions: https://docs.aws.amazon.com/service-authorization/latest/reference/
source: provider

types:
  aws_security_group:
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.id}"]
    needs:
      - reason: Create the security group
        actions: [ec2:CreateSecurityGroup]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new security group
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateSecurityGroup }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the security group's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Remove the allow-all outbound rule that every new group starts with
        actions: [ec2:RevokeSecurityGroupEgress]
        phases: [create]
      - reason: Add its inbound rules
        if_field: [values.ingress]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        phases: [create]
      - reason: Change its inbound rules
        if_field: [changed.ingress]
        actions: [ec2:AuthorizeSecurityGroupIngress, ec2:RevokeSecurityGroupIngress]
        phases: [create, update]
        possible: true
      - reason: Add its outbound rules
        if_field: [values.egress]
        actions: [ec2:AuthorizeSecurityGroupEgress]
        phases: [create]
      - reason: Change its outbound rules
        if_field: [changed.egress]
        actions: [ec2:AuthorizeSecurityGroupEgress, ec2:RevokeSecurityGroupEgress]
        phases: [update]
        possible: true
      - reason: Remove all its inbound rules
        if_field: [changed.ingress]
        unless_field: [values.ingress]
        actions: [ec2:RevokeSecurityGroupIngress]
        phases: [update]
      - reason: Remove all its outbound rules
        if_field: [changed.egress]
        unless_field: [values.egress]
        actions: [ec2:RevokeSecurityGroupEgress]
        phases: [update]

  aws_default_security_group:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.id}"]
    needs:
      - reason: Add its inbound rules
        if_field: [values.ingress]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        phases: [create]
        possible: true
        inferred: true
      - reason: Change its inbound rules
        if_field: [changed.ingress]
        actions: [ec2:AuthorizeSecurityGroupIngress, ec2:RevokeSecurityGroupIngress]
        phases: [update]
        possible: true
        inferred: true
      - reason: Add its outbound rules
        if_field: [values.egress]
        actions: [ec2:AuthorizeSecurityGroupEgress]
        phases: [create]
        possible: true
        inferred: true
      - reason: Change its outbound rules
        if_field: [changed.egress]
        actions: [ec2:AuthorizeSecurityGroupEgress, ec2:RevokeSecurityGroupEgress]
        phases: [update]
        possible: true
        inferred: true

  aws_security_group_rule:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"]
    needs:
      - reason: Add the inbound rule
        if_field: [values.type=ingress]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        phases: [create]
      - reason: Remove the inbound rule
        if_field: [values.type=ingress]
        actions: [ec2:RevokeSecurityGroupIngress]
        phases: [delete]
      - reason: Add the rule, if it turns out to be inbound
        unless_field: [values.type=ingress, values.type=egress]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        phases: [create]
        possible: true
      - reason: Add the outbound rule
        if_field: [values.type=egress]
        actions: [ec2:AuthorizeSecurityGroupEgress]
        phases: [create]
      - reason: Remove the outbound rule
        if_field: [values.type=egress]
        actions: [ec2:RevokeSecurityGroupEgress]
        phases: [delete]
      - reason: Add the rule, if it turns out to be outbound
        unless_field: [values.type=ingress, values.type=egress]
        actions: [ec2:AuthorizeSecurityGroupEgress]
        phases: [create]
        possible: true
      - reason: Change the inbound rule's description
        if_field: [changed.description]
        unless_field: [values.type=egress]
        actions: [ec2:UpdateSecurityGroupRuleDescriptionsIngress]
        phases: [update]
        inferred: true
      - reason: Change the outbound rule's description
        if_field: [changed.description]
        unless_field: [values.type=ingress]
        actions: [ec2:UpdateSecurityGroupRuleDescriptionsEgress]
        phases: [update]
        inferred: true

  aws_vpc_security_group_ingress_rule:
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"]
    needs:
      - reason: Add the rule
        actions: [ec2:AuthorizeSecurityGroupIngress]
        resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"]
        phases: [create]
      - reason: Add the rule with its tags
        if_field: [values.tags_all]
        actions: [ec2:AuthorizeSecurityGroupIngress]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"
          - "arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"
        phases: [create]
        source: actions
        inferred: true
      - reason: Tag the new rule
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: AuthorizeSecurityGroupIngress }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the rule's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Change the rule
        if_field:
          - changed.cidr_ipv4
          - changed.cidr_ipv6
          - changed.description
          - changed.from_port
          - changed.ip_protocol
          - changed.prefix_list_id
          - changed.referenced_security_group_id
          - changed.to_port
        actions: [ec2:ModifySecurityGroupRules]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"
          - "arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"
        phases: [update]
      - reason: Remove the rule
        actions: [ec2:RevokeSecurityGroupIngress]
        resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"]
        phases: [delete]

  aws_vpc_security_group_egress_rule:
    resources: ["arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"]
    needs:
      - reason: Add the rule
        actions: [ec2:AuthorizeSecurityGroupEgress]
        resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"]
        phases: [create]
      - reason: Add the rule with its tags
        if_field: [values.tags_all]
        actions: [ec2:AuthorizeSecurityGroupEgress]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"
          - "arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"
        phases: [create]
        source: actions
        inferred: true
      - reason: Tag the new rule
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: AuthorizeSecurityGroupEgress }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the rule's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
      - reason: Change the rule
        if_field:
          - changed.cidr_ipv4
          - changed.cidr_ipv6
          - changed.description
          - changed.from_port
          - changed.ip_protocol
          - changed.prefix_list_id
          - changed.referenced_security_group_id
          - changed.to_port
        actions: [ec2:ModifySecurityGroupRules]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"
          - "arn:${partition}:ec2:${region}:${account}:security-group-rule/${values.id}"
        phases: [update]
      - reason: Remove the rule
        actions: [ec2:RevokeSecurityGroupEgress]
        resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${values.security_group_id}"]
        phases: [delete]

  aws_network_acl:
    resources: ["arn:${partition}:ec2:${region}:${account}:network-acl/${values.id}"]
    needs:
      - reason: Create the network ACL
        actions: [ec2:CreateNetworkAcl]
        resources:
          - "arn:${partition}:ec2:${region}:${account}:network-acl/${values.id}"
          - "arn:${partition}:ec2:${region}:${account}:vpc/${values.vpc_id}"
        phases: [create]
      - reason: Tag the new network ACL
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateNetworkAcl }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the network ACL's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true

  aws_default_network_acl:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:network-acl/${values.default_network_acl_id}"]

  aws_network_acl_rule:
    borrowed: true
    resources: ["arn:${partition}:ec2:${region}:${account}:network-acl/${values.network_acl_id}"]

  aws_network_acl_association:
    borrowed: true
    resources:
      - "arn:${partition}:ec2:${region}:${account}:network-acl/${values.network_acl_id}"
      - "arn:${partition}:ec2:${region}:${account}:subnet/${values.subnet_id}"

  aws_ec2_managed_prefix_list:
    resources: ["arn:${partition}:ec2:${region}:${account}:prefix-list/${values.id}"]
    needs:
      - reason: Tag the new prefix list
        if_field: [values.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: CreateManagedPrefixList }
        phases: [create]
        tagged: true
        source: actions
        inferred: true
      - reason: Change the prefix list's tags
        if_field: [changed.tags_all]
        actions: [ec2:CreateTags]
        context: { ec2:CreateAction: null }
        phases: [update]
        tagged: true
