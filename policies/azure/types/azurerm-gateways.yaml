schema: iamready.needs/v1
name: azurerm-gateways
cloud: azure
about: What Terraform's application gateways, load balancers, firewalls and Front Door need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  aks: https://github.com/MicrosoftDocs/azure-aks-docs/blob/5011aadc6691/articles/aks/aks-service-permissions.md
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
source: provider

sets:
  identities:
    - reason: Assign the managed identity
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Assign the managed identity again, if the update sends it
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [update]
      possible: true
      source: roles
      inferred: true
  rewrite-firewall:
    - reason: Read the firewall
      actions: [Microsoft.Network/azureFirewalls/read]
    - reason: Write the firewall, which holds this setting
      actions: [Microsoft.Network/azureFirewalls/write]
      phases: [create, update, delete]
    - reason: Keep the firewall's subnet and addresses, since it is written whole
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action, Microsoft.Network/publicIPAddresses/join/action]
      scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
      phases: [create, update, delete]
      possible: true
      source: roles
      inferred: true
  rewrite-load-balancer:
    - reason: Read the load balancer
      actions: [Microsoft.Network/loadBalancers/read]
    - reason: Write the load balancer, which holds this setting
      actions: [Microsoft.Network/loadBalancers/write]
      phases: [create, update, delete]
    - reason: Stay in the subnet, since the load balancer is written whole
      if_field: [linked.loadbalancer_id.frontend_ip_configuration.subnet_id]
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
      scope: "${linked.loadbalancer_id.frontend_ip_configuration.subnet_id}"
      phases: [create, update, delete]
      source: roles
      inferred: true
    - reason: Keep the public address, since the load balancer is written whole
      if_field: [linked.loadbalancer_id.frontend_ip_configuration.public_ip_address_id]
      actions: [Microsoft.Network/publicIPAddresses/join/action]
      scope: "${linked.loadbalancer_id.frontend_ip_configuration.public_ip_address_id}"
      phases: [create, update, delete]
      source: roles
      inferred: true

types:
  azurerm_application_gateway:
    arm_type: Microsoft.Network/applicationGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/applicationGateways/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.gateway_ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.gateway_ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Join the subnet
        if_field: [values.frontend_ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.frontend_ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Join the subnet
        if_field: [values.private_link_configuration.ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.private_link_configuration.ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.frontend_ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.frontend_ip_configuration.public_ip_address_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Assign the managed identity
        if_field: [values.identity.identity_ids]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${values.identity.identity_ids}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Attach the web application firewall policy
        if_field: [values.firewall_policy_id]
        actions: [Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies/join/action]
        scope: "${values.firewall_policy_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Attach the web application firewall policy
        if_field: [values.http_listener.firewall_policy_id]
        actions: [Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies/join/action]
        scope: "${values.http_listener.firewall_policy_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Stop the gateway to move it, and start it again
        if_field: [changed.gateway_ip_configuration]
        actions: [Microsoft.Network/applicationGateways/stop/action, Microsoft.Network/applicationGateways/start/action]
        phases: [update]
        possible: true
        inferred: true

  azurerm_web_application_firewall_policy:
    arm_type: Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies/${values.name}"]

  azurerm_firewall:
    arm_type: Microsoft.Network/azureFirewalls
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/azureFirewalls/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.ip_configuration.public_ip_address_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Join the subnet
        if_field: [values.management_ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.management_ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.management_ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.management_ip_configuration.public_ip_address_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Attach the firewall policy
        if_field: [values.firewall_policy_id]
        actions: [Microsoft.Network/firewallPolicies/join/action]
        scope: "${values.firewall_policy_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  azurerm_firewall_policy:
    arm_type: Microsoft.Network/firewallPolicies
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/firewallPolicies/${values.name}"]
    needs:
      - use: identities
      - reason: Attach the firewall policy
        if_field: [values.base_policy_id]
        actions: [Microsoft.Network/firewallPolicies/join/action]
        scope: "${values.base_policy_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  azurerm_firewall_policy_rule_collection_group:
    arm_type: Microsoft.Network/firewallPolicies/ruleCollectionGroups
    resources: ["${values.firewall_policy_id}/ruleCollectionGroups/${values.name}"]

  azurerm_firewall_network_rule_collection:
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/azureFirewalls/${values.azure_firewall_name}"]
    borrowed: true
    needs:
      - use: rewrite-firewall

  azurerm_firewall_application_rule_collection:
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/azureFirewalls/${values.azure_firewall_name}"]
    borrowed: true
    needs:
      - use: rewrite-firewall

  azurerm_firewall_nat_rule_collection:
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/azureFirewalls/${values.azure_firewall_name}"]
    borrowed: true
    needs:
      - use: rewrite-firewall

  azurerm_lb:
    arm_type: Microsoft.Network/loadBalancers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/loadBalancers/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.frontend_ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.frontend_ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.frontend_ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.frontend_ip_configuration.public_ip_address_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the public address prefix
        if_field: [values.frontend_ip_configuration.public_ip_prefix_id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.frontend_ip_configuration.public_ip_prefix_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_lb_backend_address_pool:
    arm_type: Microsoft.Network/loadBalancers/backendAddressPools
    resources: ["${values.loadbalancer_id}/backendAddressPools/${values.name}"]
    needs:
      - reason: Read the load balancer
        actions: [Microsoft.Network/loadBalancers/read]
        scope: "${values.loadbalancer_id}"
        phases: [create, update, delete]
      - reason: Write a Basic load balancer, which holds its pools
        unless_field: [linked.loadbalancer_id.sku=Standard, linked.loadbalancer_id.sku=Gateway]
        actions: [Microsoft.Network/loadBalancers/write]
        scope: "${values.loadbalancer_id}"
        phases: [create, update, delete]
        possible: true
      - reason: Take addresses of the network into the pool
        if_field: [values.virtual_network_id]
        actions: [Microsoft.Network/virtualNetworks/joinLoadBalancer/action]
        scope: "${values.virtual_network_id}"
        phases: [create, update]
        possible: true
        source: aks

  azurerm_lb_probe:
    resources: ["${values.loadbalancer_id}"]
    borrowed: true
    needs:
      - use: rewrite-load-balancer

  azurerm_lb_rule:
    resources: ["${values.loadbalancer_id}"]
    borrowed: true
    needs:
      - use: rewrite-load-balancer

  azurerm_lb_outbound_rule:
    resources: ["${values.loadbalancer_id}"]
    borrowed: true
    needs:
      - use: rewrite-load-balancer

  azurerm_application_load_balancer:
    arm_type: Microsoft.ServiceNetworking/trafficControllers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ServiceNetworking/trafficControllers/${values.name}"]

  azurerm_application_load_balancer_frontend:
    arm_type: Microsoft.ServiceNetworking/trafficControllers/frontends
    resources: ["${values.application_load_balancer_id}/frontends/${values.name}"]
    needs:
      - reason: Read the load balancer
        actions: [Microsoft.ServiceNetworking/trafficControllers/read]
        scope: "${values.application_load_balancer_id}"
        phases: [create]

  azurerm_application_load_balancer_subnet_association:
    arm_type: Microsoft.ServiceNetworking/trafficControllers/associations
    resources: ["${values.application_load_balancer_id}/associations/${values.name}"]
    needs:
      - reason: Read the load balancer
        actions: [Microsoft.ServiceNetworking/trafficControllers/read]
        scope: "${values.application_load_balancer_id}"
        phases: [create]
      - reason: Join the subnet
        if_field: [values.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.subnet_id}"
        phases: [create]
        source: roles
        inferred: true

  azurerm_cdn_frontdoor_profile:
    arm_type: Microsoft.Cdn/profiles
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Cdn/profiles/${values.name}"]
    needs:
      - use: identities

  azurerm_cdn_frontdoor_endpoint:
    arm_type: Microsoft.Cdn/profiles/afdEndpoints
    resources: ["${values.cdn_frontdoor_profile_id}/afdEndpoints/${values.name}"]

  azurerm_cdn_frontdoor_origin_group:
    arm_type: Microsoft.Cdn/profiles/originGroups
    resources: ["${values.cdn_frontdoor_profile_id}/originGroups/${values.name}"]
