schema: iamready.workload/v1
name: ack-ec2
cloud: aws
about: The ACK controller for EC2 and VPC
sources:
  controller: https://github.com/aws-controllers-k8s/ec2-controller/tree/623fbf46b9b70a11a40c685591dde2d4bbe43b80/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
  policy: https://github.com/aws-controllers-k8s/ec2-controller/tree/623fbf46b9b70a11a40c685591dde2d4bbe43b80/config/iam
  volume-keys: https://github.com/openshift/machine-api-operator/blob/951196122fe4f1115782da6c14660116905029c4/install/0000_30_machine-api-operator_00_credentials-request.yaml
  private-dns: https://github.com/hasura/ddn-docs/pull/1075
source: controller
variables:
  instance-role:
    about: The role in an instance's profile
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used transit gateways or Spot instances yet and lacks the service-linked role
    default: true
documents:
  chart/ec2-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ec2-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the role and keys that an instance gets from its launch template or image
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ec2-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ec2.services.k8s.aws/VPC:
        requests: [{ actions: [ec2:CreateVpc], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the VPC on every reconcile
            actions:
              - ec2:DescribeSecurityGroupRules
              - ec2:DescribeSecurityGroups
              - ec2:DescribeVpcAttribute
              - ec2:DescribeVpcs
            resources: &vpc ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
          - reason: Create the VPC
            actions: [ec2:CreateVpc]
            resources: *vpc
            phases: [create]
          - reason: Tag the new VPC; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *vpc
            context: { ec2:CreateAction: CreateVpc }
            phases: [create]
          - reason: Keep the VPC's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *vpc
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the VPC
            actions: [ec2:DeleteVpc]
            resources: *vpc
            phases: [delete]
          - reason: Add the VPC's other address ranges
            actions: [ec2:AssociateVpcCidrBlock]
            resources: *vpc
            phases: [create, update]
          - reason: Remove address ranges that the manifest drops
            actions: [ec2:DisassociateVpcCidrBlock]
            resources: *vpc
            phases: [update]
          - reason: Take the VPC's addresses from an IPAM pool
            if_field: [spec.ipv4IPAMPoolID]
            actions: [ec2:CreateVpc]
            resources: ["arn:${partition}:ec2::${account}:ipam-pool/${spec.ipv4IPAMPoolID}"]
            phases: [create]
          - reason: Take the VPC's IPv6 addresses from an IPAM pool
            if_field: [spec.ipv6IPAMPoolID]
            actions: [ec2:CreateVpc]
            resources: ["arn:${partition}:ec2::${account}:ipam-pool/${spec.ipv6IPAMPoolID}"]
            phases: [create]
          - reason: Take the VPC's IPv6 addresses from your own pool
            if_field: [spec.ipv6Pool]
            actions: [ec2:CreateVpc]
            resources: ["arn:${partition}:ec2:${region}:${account}:ipv6pool-ec2/${spec.ipv6Pool}"]
            phases: [create]
          - reason: Set the VPC's DNS and metrics options
            if_field: [spec.enableDNSHostnames, spec.enableDNSSupport, spec.enableNetworkAddressUsageMetrics]
            actions: [ec2:ModifyVpcAttribute]
            resources: *vpc
            phases: [create, update]
          - reason: Empty the VPC's default security group
            if_field: [spec.disallowSecurityGroupDefaultRules]
            unless_field: [spec.disallowSecurityGroupDefaultRules=false]
            actions: [ec2:RevokeSecurityGroupEgress, ec2:RevokeSecurityGroupIngress]
            resources: &security-group ["arn:${partition}:ec2:${region}:${account}:security-group/*"]
            phases: [create, update]

      ec2.services.k8s.aws/Subnet:
        requests: [{ actions: [ec2:CreateSubnet], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the subnet on every reconcile
            actions: [ec2:DescribeRouteTables, ec2:DescribeSubnets]
          - reason: Create the subnet
            actions: [ec2:CreateSubnet]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:subnet/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new subnet; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &subnet ["arn:${partition}:ec2:${region}:${account}:subnet/*"]
            context: { ec2:CreateAction: CreateSubnet }
            phases: [create]
          - reason: Keep the subnet's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *subnet
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the subnet
            actions: [ec2:DeleteSubnet]
            resources: *subnet
            phases: [delete]
          - reason: Set the subnet's address and DNS options
            if_field:
              - spec.assignIPv6AddressOnCreation
              - spec.customerOwnedIPv4Pool
              - spec.enableDNS64
              - spec.enableResourceNameDNSAAAARecord
              - spec.enableResourceNameDNSARecord
              - spec.hostnameType
              - spec.mapPublicIPOnLaunch
            actions: [ec2:ModifySubnetAttribute]
            resources: *subnet
            phases: [create, update]
          - reason: Give the subnet its route table
            if_field: [spec.routeTables, spec.routeTableRefs]
            actions: [ec2:AssociateRouteTable]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:subnet/*"
              - "arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTables}"
            phases: [create, update]
          - reason: Take away a route table that the manifest drops
            if_field: [spec.routeTables, spec.routeTableRefs]
            actions: [ec2:DisassociateRouteTable]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:subnet/*"
              - "arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTables}"
            phases: [update]

      ec2.services.k8s.aws/SecurityGroup:
        requests: [{ actions: [ec2:CreateSecurityGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the security group on every reconcile
            actions: [ec2:DescribeSecurityGroupRules, ec2:DescribeSecurityGroups]
          - reason: Create the security group
            actions: [ec2:CreateSecurityGroup]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:security-group/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new security group; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *security-group
            context: { ec2:CreateAction: CreateSecurityGroup }
            phases: [create]
          - reason: Keep the security group's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *security-group
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the security group
            actions: [ec2:DeleteSecurityGroup]
            resources: *security-group
            phases: [delete]
          - reason: Remove the allow-all outbound rule that every new group starts with
            actions: [ec2:RevokeSecurityGroupEgress]
            resources: *security-group
            phases: [create]
          - reason: Add its inbound rules
            if_field: [spec.ingressRules]
            actions: [ec2:AuthorizeSecurityGroupIngress]
            resources: *security-group
            phases: [create, update]
          - reason: Remove its inbound rules
            if_field: [spec.ingressRules]
            actions: [ec2:RevokeSecurityGroupIngress]
            resources: *security-group
            phases: [update, delete]
          - reason: Add its outbound rules
            if_field: [spec.egressRules]
            actions: [ec2:AuthorizeSecurityGroupEgress]
            resources: *security-group
            phases: [create, update]
          - reason: Remove its outbound rules
            if_field: [spec.egressRules]
            actions: [ec2:RevokeSecurityGroupEgress]
            resources: *security-group
            phases: [update, delete]

      ec2.services.k8s.aws/RouteTable:
        requests: [{ actions: [ec2:CreateRouteTable], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the route table on every reconcile
            actions: [ec2:DescribeRouteTables]
          - reason: Create the route table
            actions: [ec2:CreateRouteTable]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:route-table/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new route table; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &route-table ["arn:${partition}:ec2:${region}:${account}:route-table/*"]
            context: { ec2:CreateAction: CreateRouteTable }
            phases: [create]
          - reason: Keep the route table's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *route-table
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the route table
            actions: [ec2:DeleteRouteTable]
            resources: *route-table
            phases: [delete]
          - reason: Add its routes
            if_field: [spec.routes]
            actions: [ec2:CreateRoute, ec2:DescribeManagedPrefixLists]
            resources: *route-table
            phases: [create, update]
          - reason: Remove routes that the manifest drops
            if_field: [spec.routes]
            actions: [ec2:DeleteRoute]
            resources: *route-table
            phases: [update]

      ec2.services.k8s.aws/InternetGateway:
        requests: [{ actions: [ec2:CreateInternetGateway], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the internet gateway on every reconcile
            actions: [ec2:DescribeInternetGateways, ec2:DescribeRouteTables]
          - reason: Create the internet gateway
            actions: [ec2:CreateInternetGateway]
            resources: &internet-gateway ["arn:${partition}:ec2:${region}:${account}:internet-gateway/*"]
            phases: [create]
          - reason: Tag the new internet gateway; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *internet-gateway
            context: { ec2:CreateAction: CreateInternetGateway }
            phases: [create]
          - reason: Keep the internet gateway's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *internet-gateway
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the internet gateway
            actions: [ec2:DeleteInternetGateway]
            resources: *internet-gateway
            phases: [delete]
          - reason: Attach the gateway to its VPC
            if_field: [spec.vpc, spec.vpcRef]
            actions: [ec2:AttachInternetGateway]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:internet-gateway/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpc}"
            phases: [create, update]
          - reason: Detach the gateway from its VPC
            if_field: [spec.vpc, spec.vpcRef]
            actions: [ec2:DetachInternetGateway]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:internet-gateway/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpc}"
            phases: [update, delete]
          - reason: Give the gateway its route table
            if_field: [spec.routeTables, spec.routeTableRefs]
            actions: [ec2:AssociateRouteTable]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:internet-gateway/*"
              - "arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTables}"
            phases: [create, update]
          - reason: Take away a route table that the manifest drops
            if_field: [spec.routeTables, spec.routeTableRefs]
            actions: [ec2:DisassociateRouteTable]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:internet-gateway/*"
              - "arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTables}"
            phases: [update]

      ec2.services.k8s.aws/EgressOnlyInternetGateway:
        requests: [{ actions: [ec2:CreateEgressOnlyInternetGateway], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the egress-only gateway on every reconcile
            actions: [ec2:DescribeEgressOnlyInternetGateways]
          - reason: Create the egress-only gateway
            actions: [ec2:CreateEgressOnlyInternetGateway]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:egress-only-internet-gateway/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new egress-only gateway; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &egress-only-internet-gateway
              - "arn:${partition}:ec2:${region}:${account}:egress-only-internet-gateway/*"
            context: { ec2:CreateAction: CreateEgressOnlyInternetGateway }
            phases: [create]
          - reason: Keep the egress-only gateway's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *egress-only-internet-gateway
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the egress-only gateway
            actions: [ec2:DeleteEgressOnlyInternetGateway]
            resources: *egress-only-internet-gateway
            phases: [delete]

      ec2.services.k8s.aws/NATGateway:
        requests: [{ actions: [ec2:CreateNatGateway], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the NAT gateway on every reconcile
            actions: [ec2:DescribeNatGateways]
          - reason: Create the NAT gateway
            actions: [ec2:CreateNatGateway]
            resources: &natgateway ["arn:${partition}:ec2:${region}:${account}:natgateway/*"]
            phases: [create]
          - reason: Tag the new NAT gateway; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *natgateway
            context: { ec2:CreateAction: CreateNatGateway }
            phases: [create]
          - reason: Keep the NAT gateway's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *natgateway
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the NAT gateway
            actions: [ec2:DeleteNatGateway]
            resources: *natgateway
            phases: [delete]
          - reason: Put the gateway in its subnet
            unless_field: [spec.availabilityMode=regional]
            actions: [ec2:CreateNatGateway]
            resources: ["arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetID}"]
            phases: [create]
          - reason: Put a regional gateway in its VPC
            if_field: [spec.vpcID, spec.vpcRef]
            actions: [ec2:CreateNatGateway]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"]
            phases: [create]
          - reason: Give the gateway its address
            if_field: [spec.allocationID, spec.allocationRef, spec.availabilityZoneAddresses]
            actions: [ec2:CreateNatGateway]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:elastic-ip/${spec.allocationID|${spec.availabilityZoneAddresses.allocationIDs}}"
            phases: [create]

      ec2.services.k8s.aws/ElasticIPAddress:
        requests: [{ actions: [ec2:AllocateAddress], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the Elastic IP on every reconcile
            actions: [ec2:DescribeAddresses]
          - reason: Create the Elastic IP
            actions: [ec2:AllocateAddress]
            resources: &elastic-ip ["arn:${partition}:ec2:${region}:${account}:elastic-ip/*"]
            phases: [create]
          - reason: Tag the new Elastic IP; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *elastic-ip
            context: { ec2:CreateAction: AllocateAddress }
            phases: [create]
          - reason: Keep the Elastic IP's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *elastic-ip
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the Elastic IP
            actions: [ec2:ReleaseAddress]
            resources: *elastic-ip
            phases: [delete]
          - reason: Take the address from your own pool
            if_field: ["spec.publicIPv4Pool=ipv4pool-*"]
            actions: [ec2:AllocateAddress]
            resources: ["arn:${partition}:ec2:${region}:${account}:ipv4pool-ec2/${spec.publicIPv4Pool}"]
            phases: [create]

      ec2.services.k8s.aws/DHCPOptions:
        requests: [{ actions: [ec2:CreateDhcpOptions], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the DHCP option set on every reconcile
            actions: [ec2:DescribeDhcpOptions, ec2:DescribeVpcs]
          - reason: Create the DHCP option set
            actions: [ec2:CreateDhcpOptions]
            resources: &dhcp-options ["arn:${partition}:ec2:${region}:${account}:dhcp-options/*"]
            phases: [create]
          - reason: Tag the new DHCP option set; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *dhcp-options
            context: { ec2:CreateAction: CreateDhcpOptions }
            phases: [create]
          - reason: Keep the DHCP option set's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *dhcp-options
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the DHCP option set
            actions: [ec2:DeleteDhcpOptions]
            resources: *dhcp-options
            phases: [delete]
          - reason: Give the options to their VPCs, and take them back
            if_field: [spec.vpc, spec.vpcRefs]
            actions: [ec2:AssociateDhcpOptions]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:dhcp-options/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpc}"
            phases: [create, update, delete]

      ec2.services.k8s.aws/NetworkACL:
        requests: [{ actions: [ec2:CreateNetworkAcl], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the network ACL on every reconcile
            actions: [ec2:DescribeNetworkAcls]
          - reason: Create the network ACL
            actions: [ec2:CreateNetworkAcl]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-acl/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new network ACL; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &network-acl ["arn:${partition}:ec2:${region}:${account}:network-acl/*"]
            context: { ec2:CreateAction: CreateNetworkAcl }
            phases: [create]
          - reason: Keep the network ACL's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *network-acl
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the network ACL
            actions: [ec2:DeleteNetworkAcl]
            resources: *network-acl
            phases: [delete]
          - reason: Add its rules
            if_field: [spec.entries]
            actions: [ec2:CreateNetworkAclEntry]
            resources: *network-acl
            phases: [create, update]
          - reason: Change and remove its rules
            if_field: [spec.entries]
            actions: [ec2:DeleteNetworkAclEntry, ec2:ReplaceNetworkAclEntry]
            resources: *network-acl
            phases: [update]
          - reason: Give the ACL to its subnets, and take it back
            if_field: [spec.associations]
            actions: [ec2:ReplaceNetworkAclAssociation]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-acl/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.associations.subnetID}"
            phases: [create, update, delete]

      ec2.services.k8s.aws/ManagedPrefixList:
        requests: [{ actions: [ec2:CreateManagedPrefixList], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the prefix list on every reconcile
            actions: [ec2:DescribeManagedPrefixLists, ec2:GetManagedPrefixListEntries]
            resources: &prefix-list ["arn:${partition}:ec2:${region}:${account}:prefix-list/*"]
          - reason: Create the prefix list
            actions: [ec2:CreateManagedPrefixList]
            resources: *prefix-list
            phases: [create]
          - reason: Tag the new prefix list; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *prefix-list
            context: { ec2:CreateAction: CreateManagedPrefixList }
            phases: [create]
          - reason: Keep the prefix list's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *prefix-list
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the prefix list
            actions: [ec2:ModifyManagedPrefixList]
            resources: *prefix-list
            phases: [update]
          - reason: Delete the prefix list
            actions: [ec2:DeleteManagedPrefixList]
            resources: *prefix-list
            phases: [delete]

      ec2.services.k8s.aws/VPCEndpoint:
        requests: [{ actions: [ec2:CreateVpcEndpoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [ec2:DescribeVpcEndpoints]
          - reason: Create the endpoint
            actions: [ec2:CreateVpcEndpoint]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &vpc-endpoint ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
            context: { ec2:CreateAction: CreateVpcEndpoint }
            phases: [create]
          - reason: Keep the endpoint's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *vpc-endpoint
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the endpoint
            actions: [ec2:ModifyVpcEndpoint]
            resources: *vpc-endpoint
            phases: [update]
          - reason: Delete the endpoint
            actions: [ec2:DeleteVpcEndpoints]
            resources: *vpc-endpoint
            phases: [delete]
          - reason: Give the endpoint its subnets
            if_field: [spec.subnetIDs, spec.subnetRefs]
            actions: [ec2:CreateVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"]
            phases: [create]
          - reason: Change the endpoint's subnets
            if_field: [spec.subnetIDs, spec.subnetRefs]
            actions: [ec2:ModifyVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"]
            phases: [update]
          - reason: Give the endpoint its security groups
            if_field: [spec.securityGroupIDs, spec.securityGroupRefs]
            actions: [ec2:CreateVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"]
            phases: [create]
          - reason: Change the endpoint's security groups
            if_field: [spec.securityGroupIDs, spec.securityGroupRefs]
            actions: [ec2:ModifyVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"]
            phases: [update]
          - reason: Give the endpoint its route tables
            if_field: [spec.routeTableIDs, spec.routeTableRefs]
            actions: [ec2:CreateVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTableIDs}"]
            phases: [create]
          - reason: Change the endpoint's route tables
            if_field: [spec.routeTableIDs, spec.routeTableRefs]
            actions: [ec2:ModifyVpcEndpoint]
            resources: ["arn:${partition}:ec2:${region}:${account}:route-table/${spec.routeTableIDs}"]
            phases: [update]
          - reason: Give the VPC the endpoint's private DNS zone
            if_field: [spec.privateDNSEnabled]
            unless_field: [spec.privateDNSEnabled=false]
            actions: [route53:AssociateVPCWithHostedZone]
            resources: ["arn:${partition}:route53:::hostedzone/*"]
            phases: [create, update]
            source: private-dns
            inferred: true
          - reason: Reach a service in another region
            if_field: [spec.serviceRegion]
            actions: [vpce:AllowMultiRegion]
            resources: *vpc-endpoint
            phases: [create, update, delete]
            source: handlers
            inferred: true

      ec2.services.k8s.aws/VPCEndpointServiceConfiguration:
        requests: [{ actions: [ec2:CreateVpcEndpointServiceConfiguration], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint service on every reconcile
            actions: [ec2:DescribeVpcEndpointServiceConfigurations, ec2:DescribeVpcEndpointServicePermissions]
            resources: &vpc-endpoint-service ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint-service/*"]
          - reason: Create the endpoint service
            actions: [ec2:CreateVpcEndpointServiceConfiguration]
            resources: *vpc-endpoint-service
            phases: [create]
          - reason: Tag the new endpoint service; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *vpc-endpoint-service
            context: { ec2:CreateAction: CreateVpcEndpointServiceConfiguration }
            phases: [create]
          - reason: Keep the endpoint service's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *vpc-endpoint-service
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the endpoint service
            actions: [ec2:ModifyVpcEndpointServiceConfiguration]
            resources: *vpc-endpoint-service
            phases: [update]
          - reason: Delete the endpoint service
            actions: [ec2:DeleteVpcEndpointServiceConfigurations]
            resources: *vpc-endpoint-service
            phases: [delete]
          - reason: Say who may connect to the service
            if_field: [spec.allowedPrincipals]
            actions: [ec2:ModifyVpcEndpointServicePermissions]
            resources: *vpc-endpoint-service
            phases: [create, update]
          - reason: Offer the service in other regions
            if_field: [spec.supportedRegions]
            actions: [vpce:AllowMultiRegion]
            resources: *vpc-endpoint-service
            phases: [create, update, delete]
            source: handlers
            inferred: true

      ec2.services.k8s.aws/VPCPeeringConnection:
        requests: [{ actions: [ec2:CreateVpcPeeringConnection], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the peering connection on every reconcile
            actions: [ec2:DescribeVpcPeeringConnections]
          - reason: Create the peering connection
            actions: [ec2:CreateVpcPeeringConnection]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:vpc-peering-connection/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
            phases: [create]
          - reason: Tag the new peering connection; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &vpc-peering-connection ["arn:${partition}:ec2:${region}:${account}:vpc-peering-connection/*"]
            context: { ec2:CreateAction: CreateVpcPeeringConnection }
            phases: [create]
          - reason: Keep the peering connection's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *vpc-peering-connection
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the peering connection
            actions: [ec2:DeleteVpcPeeringConnection]
            resources: *vpc-peering-connection
            phases: [delete]
          - reason: Accept the peering request
            if_field: [spec.acceptRequest]
            unless_field: [spec.acceptRequest=false]
            actions: [ec2:AcceptVpcPeeringConnection]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:vpc-peering-connection/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.peerVPCID}"
            phases: [create, update]
          - reason: Set the connection's options
            if_field: [spec.accepterPeeringConnectionOptions, spec.requesterPeeringConnectionOptions]
            actions: [ec2:ModifyVpcPeeringConnectionOptions]
            resources: *vpc-peering-connection
            phases: [create, update]

      ec2.services.k8s.aws/TransitGateway:
        requests: [{ actions: [ec2:CreateTransitGateway], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the transit gateway on every reconcile
            actions: [ec2:DescribeTransitGateways]
          - reason: Create the transit gateway
            actions: [ec2:CreateTransitGateway]
            resources: &transit-gateway ["arn:${partition}:ec2:${region}:${account}:transit-gateway/*"]
            phases: [create]
          - reason: Tag the new transit gateway; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *transit-gateway
            context: { ec2:CreateAction: CreateTransitGateway }
            phases: [create]
          - reason: Keep the transit gateway's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *transit-gateway
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the transit gateway
            actions: [ec2:DeleteTransitGateway]
            resources: *transit-gateway
            phases: [delete]

      ec2.services.k8s.aws/TransitGatewayVPCAttachment:
        requests: [{ actions: [ec2:CreateTransitGatewayVpcAttachment], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the attachment on every reconcile
            actions: [ec2:DescribeTransitGatewayVpcAttachments]
          - reason: Create the attachment
            actions: [ec2:CreateTransitGatewayVpcAttachment]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/*"
              - "arn:${partition}:ec2:${region}:${account}:transit-gateway/${spec.transitGatewayID}"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"
            phases: [create]
          - reason: Tag the new attachment; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &transit-gateway-attachment
              - "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/*"
            context: { ec2:CreateAction: CreateTransitGatewayVpcAttachment }
            phases: [create]
          - reason: Keep the attachment's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *transit-gateway-attachment
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the attachment
            actions: [ec2:DeleteTransitGatewayVpcAttachment]
            resources: *transit-gateway-attachment
            phases: [delete]
          - reason: Change the attachment
            actions: [ec2:ModifyTransitGatewayVpcAttachment]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"
            phases: [update]
          - reason: Create the service-linked role, the first time this account uses transit gateways
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/transitgateway.amazonaws.com/AWSServiceRoleForVPCTransitGateway"
            context: { iam:AWSServiceName: transitgateway.amazonaws.com }
            phases: [create]
            source: policy
            inferred: true

      ec2.services.k8s.aws/FlowLog:
        requests: [{ actions: [ec2:CreateFlowLogs], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the flow log on every reconcile
            actions: [ec2:DescribeFlowLogs]
          - reason: Create the flow log
            actions: [ec2:CreateFlowLogs]
            resources: &vpc-flow-log ["arn:${partition}:ec2:${region}:${account}:vpc-flow-log/*"]
            phases: [create]
          - reason: Tag the new flow log; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *vpc-flow-log
            context: { ec2:CreateAction: CreateFlowLogs }
            phases: [create]
          - reason: Keep the flow log's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *vpc-flow-log
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Delete the flow log
            actions: [ec2:DeleteFlowLogs]
            resources: *vpc-flow-log
            phases: [delete]
          - reason: Log the traffic of the VPC
            if_field: [spec.resourceType=VPC]
            actions: [ec2:CreateFlowLogs]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${spec.resourceID}"]
            phases: [create]
          - reason: Log the traffic of the subnet
            if_field: [spec.resourceType=Subnet]
            actions: [ec2:CreateFlowLogs]
            resources: ["arn:${partition}:ec2:${region}:${account}:subnet/${spec.resourceID}"]
            phases: [create]
          - reason: Log the traffic of the network interface
            if_field: [spec.resourceType=NetworkInterface]
            actions: [ec2:CreateFlowLogs]
            resources: ["arn:${partition}:ec2:${region}:${account}:network-interface/${spec.resourceID}"]
            phases: [create]
          - reason: Log the traffic of the transit gateway
            if_field: [spec.resourceType=TransitGateway]
            actions: [ec2:CreateFlowLogs]
            resources: ["arn:${partition}:ec2:${region}:${account}:transit-gateway/${spec.resourceID}"]
            phases: [create]
          - reason: Log the traffic of the attachment
            if_field: [spec.resourceType=TransitGatewayAttachment]
            actions: [ec2:CreateFlowLogs]
            resources: ["arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/${spec.resourceID}"]
            phases: [create]
          - reason: Give flow logs the role that writes to CloudWatch Logs
            if_field: [spec.deliverLogsPermissionARN, spec.deliverLogsPermissionRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.deliverLogsPermissionARN}"]
            context: { iam:PassedToService: vpc-flow-logs.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Start delivery to S3 or Firehose
            if_field: [spec.logDestinationType=s3, spec.logDestinationType=kinesis-data-firehose]
            actions: [logs:CreateLogDelivery]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop delivery to S3 or Firehose
            if_field: [spec.logDestinationType=s3, spec.logDestinationType=kinesis-data-firehose]
            actions: [logs:DeleteLogDelivery]
            phases: [delete]
            source: handlers
            inferred: true

      ec2.services.k8s.aws/Instance:
        requests: [{ actions: [ec2:RunInstances], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the instance on every reconcile
            actions: [ec2:DescribeInstances]
          - reason: Create the instance
            actions: [ec2:RunInstances]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:instance/*"
              - "arn:${partition}:ec2:${region}::image/${spec.imageID}"
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetID|${spec.networkInterfaces.subnetID}}"
              - "arn:${partition}:ec2:${region}:${account}:volume/*"
            phases: [create]
          - reason: Tag the new instance; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: &instance ["arn:${partition}:ec2:${region}:${account}:instance/*"]
            context: { ec2:CreateAction: RunInstances }
            phases: [create]
          - reason: Keep the instance's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *instance
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the instance
            actions: [ec2:ModifyInstanceAttribute]
            resources: *instance
            phases: [update]
          - reason: Delete the instance
            actions: [ec2:TerminateInstances]
            resources: *instance
            phases: [delete]
          - reason: Launch with its key pair
            if_field: [spec.keyName]
            actions: [ec2:RunInstances]
            resources: ["arn:${partition}:ec2:${region}:${account}:key-pair/${spec.keyName}"]
            phases: [create]
          - reason: Launch from its template
            if_field: [spec.launchTemplate]
            actions: [ec2:RunInstances]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:launch-template/${spec.launchTemplate.launchTemplateID}"
            phases: [create]
          - reason: Launch in its placement group
            if_field: [spec.placement.groupName]
            actions: [ec2:RunInstances]
            resources: ["arn:${partition}:ec2:${region}:${account}:placement-group/${spec.placement.groupName}"]
            phases: [create]
          - reason: Launch with volumes made from snapshots
            if_field: [spec.blockDeviceMappings.ebs.snapshotID]
            actions: [ec2:RunInstances]
            resources: ["arn:${partition}:ec2:${region}::snapshot/${spec.blockDeviceMappings.ebs.snapshotID}"]
            phases: [create]
          - reason: Launch in its capacity reservation
            if_field: [spec.capacityReservationSpecification.capacityReservationTarget.capacityReservationID]
            actions: [ec2:RunInstances]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:capacity-reservation/${spec.capacityReservationSpecification.capacityReservationTarget.capacityReservationID}"
            phases: [create]
          - reason: Give EC2 the role in the instance's profile
            if_field: [spec.iamInstanceProfile]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${instance-role}"]
            context: { iam:PassedToService: ec2.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt volumes with your key
            if_field: [spec.blockDeviceMappings.ebs.kmsKeyID]
            unless_field: ["spec.blockDeviceMappings.ebs.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.blockDeviceMappings.ebs.kmsKeyID}"]
            context: { kms:ViaService: "ec2.${region}.amazonaws.com" }
            phases: [create]
            source: volume-keys
            inferred: true
          - reason: Encrypt volumes with your key, named by an alias
            if_field: ["spec.blockDeviceMappings.ebs.kmsKeyID=*alias/*"]
            unless_field: ["spec.blockDeviceMappings.ebs.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "ec2.${region}.amazonaws.com" }
            phases: [create]
            source: volume-keys
            inferred: true
          - reason: Create the service-linked role, the first time this account uses Spot instances
            when: [first-use]
            if_field: [spec.instanceMarketOptions.marketType=spot]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"
            context: { iam:AWSServiceName: spot.amazonaws.com }
            phases: [create]
            source: policy
            inferred: true
          - reason: Turn the source and destination check on or off
            if_field: [spec.sourceDestCheckEnabled]
            actions: [ec2:ModifyInstanceAttribute]
            resources: *instance
            phases: [create, update]
          - reason: Change the instance's security groups
            if_field: [spec.securityGroupIDs]
            actions: [ec2:ModifyInstanceAttribute]
            resources: ["arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"]
            phases: [update]

      ec2.services.k8s.aws/LaunchTemplate:
        requests: [{ actions: [ec2:CreateLaunchTemplate], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the launch template on every reconcile
            actions: [ec2:DescribeLaunchTemplateVersions, ec2:DescribeLaunchTemplates]
          - reason: Create the launch template
            actions: [ec2:CreateLaunchTemplate]
            resources: &launch-template ["arn:${partition}:ec2:${region}:${account}:launch-template/*"]
            phases: [create]
          - reason: Tag the new launch template; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *launch-template
            context: { ec2:CreateAction: CreateLaunchTemplate }
            phases: [create]
          - reason: Keep the launch template's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *launch-template
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the launch template
            actions: [ec2:CreateLaunchTemplateVersion, ec2:ModifyLaunchTemplate]
            resources: *launch-template
            phases: [update]
          - reason: Delete the launch template
            actions: [ec2:DeleteLaunchTemplate]
            resources: *launch-template
            phases: [delete]

      ec2.services.k8s.aws/CapacityReservation:
        requests: [{ actions: [ec2:CreateCapacityReservation], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the capacity reservation on every reconcile
            actions: [ec2:DescribeCapacityReservations]
          - reason: Create the capacity reservation
            actions: [ec2:CreateCapacityReservation]
            resources: &capacity-reservation ["arn:${partition}:ec2:${region}:${account}:capacity-reservation/*"]
            phases: [create]
          - reason: Tag the new capacity reservation; the controller always adds tags of its own
            actions: [ec2:CreateTags]
            resources: *capacity-reservation
            context: { ec2:CreateAction: CreateCapacityReservation }
            phases: [create]
          - reason: Keep the capacity reservation's tags up to date
            actions: [ec2:CreateTags, ec2:DeleteTags]
            resources: *capacity-reservation
            context: { ec2:CreateAction: null }
            phases: [update]
          - reason: Change the capacity reservation
            actions: [ec2:ModifyCapacityReservation]
            resources: *capacity-reservation
            phases: [update]
          - reason: Delete the capacity reservation
            actions: [ec2:CancelCapacityReservation]
            resources: *capacity-reservation
            phases: [delete]
