schema: iamready.needs/v1
name: azurerm-network
cloud: azure
about: What Terraform's virtual networks, subnets, routes and security groups need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: provider

sets:
  keep-route-table:
    - reason: Keep the subnet's route table, since the subnet is written whole
      if_field: [self.subnet_links.route_table]
      actions: [Microsoft.Network/routeTables/join/action]
      scope: "${self.subnet_links.route_table}"
      source: roles
      inferred: true
  keep-network-security-group:
    - reason: Keep the subnet's network security group, since the subnet is written whole
      if_field: [self.subnet_links.network_security_group]
      actions: [Microsoft.Network/networkSecurityGroups/join/action]
      scope: "${self.subnet_links.network_security_group}"
      source: roles
      inferred: true
  keep-nat-gateway:
    - reason: Keep the subnet's NAT gateway, since the subnet is written whole
      if_field: [self.subnet_links.nat_gateway]
      actions: [Microsoft.Network/natGateways/join/action]
      scope: "${self.subnet_links.nat_gateway}"
      source: roles
      inferred: true
  rewrite-subnet:
    - reason: Read the subnet
      actions: [Microsoft.Network/virtualNetworks/subnets/read]
    - reason: Write the subnet
      actions: [Microsoft.Network/virtualNetworks/subnets/write]
      phases: [create, update, delete]
    - reason: Wait for the subnet's network to settle
      if_field: [linked.subnet_id.virtual_network_name]
      actions: [Microsoft.Network/virtualNetworks/read]
      scope: "/subscriptions/${subscription}/resourceGroups/${linked.subnet_id.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${linked.subnet_id.virtual_network_name}"
      phases: [create]
    - reason: Wait for the subnet's network to settle
      if_field: [values.subnet_id]
      unless_field: [linked.subnet_id.virtual_network_name]
      actions: [Microsoft.Network/virtualNetworks/read]
      scope: "${values.subnet_id}"
      phases: [create]

types:
  azurerm_virtual_network:
    arm_type: Microsoft.Network/virtualNetworks
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.name}"]
    needs:
      - reason: Join the DDoS protection plan
        if_field: [values.ddos_protection_plan.id]
        actions: [Microsoft.Network/ddosProtectionPlans/join/action]
        scope: "${values.ddos_protection_plan.id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Take addresses from the pool
        if_field: [values.ip_address_pool.id]
        actions: [Microsoft.Network/networkManagers/ipamPools/associateResourcesToPool/action]
        scope: "${values.ip_address_pool.id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Attach the network security group
        if_field: [values.subnet.security_group]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.subnet.security_group}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Attach the route table
        if_field: [values.subnet.route_table_id]
        actions: [Microsoft.Network/routeTables/join/action]
        scope: "${values.subnet.route_table_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - use: keep-route-table
        phases: [update]
      - use: keep-network-security-group
        phases: [update]
      - use: keep-nat-gateway
        phases: [update]

  azurerm_subnet:
    arm_type: Microsoft.Network/virtualNetworks/subnets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.virtual_network_name}/subnets/${values.name}"]
    needs:
      - reason: Wait for the network to settle
        actions: [Microsoft.Network/virtualNetworks/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.virtual_network_name}"
        phases: [create, update]
      - reason: Attach the service endpoint policy
        if_field: [values.service_endpoint_policy_ids]
        actions: [Microsoft.Network/serviceEndpointPolicies/join/action]
        scope: "${values.service_endpoint_policy_ids}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Take addresses from the pool
        if_field: [values.ip_address_pool.id]
        actions: [Microsoft.Network/networkManagers/ipamPools/associateResourcesToPool/action]
        scope: "${values.ip_address_pool.id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - use: keep-route-table
        phases: [update]
      - use: keep-network-security-group
        phases: [update]
      - use: keep-nat-gateway
        phases: [update]

  azurerm_subnet_route_table_association:
    resources: ["${values.subnet_id}"]
    borrowed: true
    needs:
      - use: rewrite-subnet
      - reason: Attach the route table
        if_field: [values.route_table_id]
        actions: [Microsoft.Network/routeTables/join/action]
        scope: "${values.route_table_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - use: keep-network-security-group
        phases: [create, update, delete]
      - use: keep-nat-gateway
        phases: [create, update, delete]

  azurerm_subnet_network_security_group_association:
    resources: ["${values.subnet_id}"]
    borrowed: true
    needs:
      - use: rewrite-subnet
      - reason: Attach the network security group
        if_field: [values.network_security_group_id]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.network_security_group_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - use: keep-route-table
        phases: [create, update, delete]
      - use: keep-nat-gateway
        phases: [create, update, delete]

  azurerm_subnet_nat_gateway_association:
    resources: ["${values.subnet_id}"]
    borrowed: true
    needs:
      - use: rewrite-subnet
      - reason: Attach the NAT gateway
        if_field: [values.nat_gateway_id]
        actions: [Microsoft.Network/natGateways/join/action]
        scope: "${values.nat_gateway_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - use: keep-route-table
        phases: [create, update, delete]
      - use: keep-network-security-group
        phases: [create, update, delete]

  azurerm_virtual_network_peering:
    arm_type: Microsoft.Network/virtualNetworks/virtualNetworkPeerings
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.virtual_network_name}/virtualNetworkPeerings/${values.name}"]
    needs:
      - reason: Peer with the other network
        if_field: [values.remote_virtual_network_id]
        actions: [Microsoft.Network/virtualNetworks/peer/action]
        scope: "${values.remote_virtual_network_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_virtual_network_dns_servers:
    resources: ["${values.virtual_network_id}"]
    borrowed: true
    needs:
      - reason: Read the network
        actions: [Microsoft.Network/virtualNetworks/read]
      - reason: Write the network, which holds this setting
        actions: [Microsoft.Network/virtualNetworks/write]
        phases: [create, update, delete]
      - use: keep-route-table
        phases: [create, update, delete]
      - use: keep-network-security-group
        phases: [create, update, delete]
      - use: keep-nat-gateway
        phases: [create, update, delete]

  azurerm_network_security_group:
    arm_type: Microsoft.Network/networkSecurityGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${values.name}"]
    needs:
      - reason: Name the application security group in a rule
        if_field: [values.security_rule.source_application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinNetworkSecurityRule/action]
        scope: "${values.security_rule.source_application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the application security group in a rule
        if_field: [values.security_rule.destination_application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinNetworkSecurityRule/action]
        scope: "${values.security_rule.destination_application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_network_security_rule:
    arm_type: Microsoft.Network/networkSecurityGroups/securityRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${values.network_security_group_name}/securityRules/${values.name}"]
    needs:
      - reason: Name the application security group in a rule
        if_field: [values.source_application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinNetworkSecurityRule/action]
        scope: "${values.source_application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the application security group in a rule
        if_field: [values.destination_application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinNetworkSecurityRule/action]
        scope: "${values.destination_application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_application_security_group:
    arm_type: Microsoft.Network/applicationSecurityGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/applicationSecurityGroups/${values.name}"]

  azurerm_route_table:
    arm_type: Microsoft.Network/routeTables
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/routeTables/${values.name}"]

  azurerm_route:
    arm_type: Microsoft.Network/routeTables/routes
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/routeTables/${values.route_table_name}/routes/${values.name}"]

  azurerm_nat_gateway:
    arm_type: Microsoft.Network/natGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/natGateways/${values.name}"]

  azurerm_nat_gateway_public_ip_association:
    resources: ["${values.nat_gateway_id}"]
    borrowed: true
    needs:
      - reason: Read the NAT gateway
        actions: [Microsoft.Network/natGateways/read]
      - reason: Write the NAT gateway, which holds this setting
        actions: [Microsoft.Network/natGateways/write]
        phases: [create, update, delete]
      - reason: Read the address
        actions: [Microsoft.Network/publicIPAddresses/read]
        scope: "${values.public_ip_address_id}"
        phases: [create]
      - reason: Use the public address
        if_field: [values.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.public_ip_address_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_nat_gateway_public_ip_prefix_association:
    resources: ["${values.nat_gateway_id}"]
    borrowed: true
    needs:
      - reason: Read the NAT gateway
        actions: [Microsoft.Network/natGateways/read]
      - reason: Write the NAT gateway, which holds this setting
        actions: [Microsoft.Network/natGateways/write]
        phases: [create, update, delete]
      - reason: Read the prefix
        actions: [Microsoft.Network/publicIPPrefixes/read]
        scope: "${values.public_ip_prefix_id}"
        phases: [create]
      - reason: Use the public address prefix
        if_field: [values.public_ip_prefix_id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.public_ip_prefix_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_public_ip:
    arm_type: Microsoft.Network/publicIPAddresses
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/publicIPAddresses/${values.name}"]
    needs:
      - reason: Use the public address prefix
        if_field: [values.public_ip_prefix_id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.public_ip_prefix_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Join the DDoS protection plan
        if_field: [values.ddos_protection_plan_id]
        actions: [Microsoft.Network/ddosProtectionPlans/join/action]
        scope: "${values.ddos_protection_plan_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_public_ip_prefix:
    arm_type: Microsoft.Network/publicIPPrefixes
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/publicIPPrefixes/${values.name}"]

  azurerm_network_ddos_protection_plan:
    arm_type: Microsoft.Network/ddosProtectionPlans
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/ddosProtectionPlans/${values.name}"]

  azurerm_ip_group:
    arm_type: Microsoft.Network/ipGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/ipGroups/${values.name}"]
