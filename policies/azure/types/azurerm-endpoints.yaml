schema: iamready.needs/v1
name: azurerm-endpoints
cloud: azure
about: What Terraform's network interfaces, private endpoints, bastions and VPN gateways need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
source: provider

sets:
  rewrite-interface:
    - reason: Read the network interface
      actions: [Microsoft.Network/networkInterfaces/read]
    - reason: Write the network interface, which holds this setting
      actions: [Microsoft.Network/networkInterfaces/write]
      phases: [create, update, delete]
    - reason: Stay in the subnet, since the interface is written whole
      if_field: [linked.network_interface_id.ip_configuration.subnet_id]
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
      scope: "${linked.network_interface_id.ip_configuration.subnet_id}"
      phases: [create, delete]
      source: roles
      inferred: true
    - reason: Keep the public address, since the interface is written whole
      if_field: [linked.network_interface_id.ip_configuration.public_ip_address_id]
      actions: [Microsoft.Network/publicIPAddresses/join/action]
      scope: "${linked.network_interface_id.ip_configuration.public_ip_address_id}"
      phases: [create, delete]
      source: roles
      inferred: true

types:
  azurerm_network_interface:
    arm_type: Microsoft.Network/networkInterfaces
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/networkInterfaces/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.ip_configuration.subnet_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.ip_configuration.public_ip_address_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Join the subnet
        if_field: [values.ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.ip_configuration.subnet_id}"
        phases: [update]
        possible: true
        source: roles
        inferred: true
      - reason: Use the public address
        if_field: [values.ip_configuration.public_ip_address_id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.ip_configuration.public_ip_address_id}"
        phases: [update]
        possible: true
        source: roles
        inferred: true

  azurerm_network_interface_security_group_association:
    resources: ["${values.network_interface_id}"]
    borrowed: true
    needs:
      - use: rewrite-interface
      - reason: Attach the network security group
        if_field: [values.network_security_group_id]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.network_security_group_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_network_interface_backend_address_pool_association:
    resources: ["${values.network_interface_id}"]
    borrowed: true
    needs:
      - use: rewrite-interface
      - reason: Join the load balancer's backend pool
        if_field: [values.backend_address_pool_id]
        actions: [Microsoft.Network/loadBalancers/backendAddressPools/join/action]
        scope: "${values.backend_address_pool_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_private_endpoint:
    arm_type: Microsoft.Network/privateEndpoints
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateEndpoints/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: List the endpoint's DNS zone groups, as every read does
        actions: [Microsoft.Network/privateEndpoints/privateDnsZoneGroups/read]
      - reason: Read the endpoint's address; a refusal reads as none
        actions: [Microsoft.Network/networkInterfaces/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        possible: true
      - reason: Register the endpoint in private DNS
        if_field: [values.private_dns_zone_group]
        actions: [Microsoft.Network/privateEndpoints/privateDnsZoneGroups/write]
        phases: [create]
      - reason: Change the endpoint's private DNS
        if_field: [changed.private_dns_zone_group]
        actions:
          - Microsoft.Network/privateEndpoints/privateDnsZoneGroups/write
          - Microsoft.Network/privateEndpoints/privateDnsZoneGroups/delete
        phases: [update]
        possible: true
        inferred: true
      - reason: Remove the endpoint's private DNS
        if_field: [values.private_dns_zone_group]
        actions: [Microsoft.Network/privateEndpoints/privateDnsZoneGroups/delete]
        phases: [delete]
        inferred: true
      - reason: Keep records in the private DNS zone
        if_field: [values.private_dns_zone_group.private_dns_zone_ids]
        actions: [Microsoft.Network/privateDnsZones/join/action]
        scope: "${values.private_dns_zone_group.private_dns_zone_ids}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Keep records in the private DNS zone
        if_field: [values.private_dns_zone_group.private_dns_zone_ids]
        actions: [Microsoft.Network/privateDnsZones/join/action]
        scope: "${values.private_dns_zone_group.private_dns_zone_ids}"
        phases: [update]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the vault
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.KeyVault/vaults/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.KeyVault/vaults/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Approve the connection to the registry
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.ContainerRegistry/registries/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.ContainerRegistry/registries/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Approve the connection to the storage account
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.Storage/storageAccounts/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.Storage/storageAccounts/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Approve the connection to the SQL server
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.Sql/servers/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.Sql/servers/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the PostgreSQL server
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.DBforPostgreSQL/flexibleServers/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the MySQL server
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.DBforMySQL/flexibleServers/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.DBforMySQL/flexibleServers/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the cache
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.Cache/redis/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.Cache/redis/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the Cosmos DB account
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.DocumentDB/databaseAccounts/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.DocumentDB/databaseAccounts/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the Service Bus namespace
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.ServiceBus/namespaces/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.ServiceBus/namespaces/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the Event Hubs namespace
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.EventHub/namespaces/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.EventHub/namespaces/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the AI services account
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.CognitiveServices/accounts/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.CognitiveServices/accounts/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the configuration store
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.AppConfiguration/configurationStores/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.AppConfiguration/configurationStores/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the cluster
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.ContainerService/managedClusters/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.ContainerService/managedClusters/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the private link scope
        if_field: [values.private_service_connection.private_connection_resource_id=*/Microsoft.Insights/privateLinkScopes/*]
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.Insights/privateLinkScopes/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Approve the connection to the private link service
        if_field:
          - values.private_service_connection.private_connection_resource_id=*/Microsoft.Network/privateLinkServices/*
        unless_field: [values.private_service_connection.is_manual_connection=true]
        actions: [Microsoft.Network/privateLinkServices/privateEndpointConnectionsApproval/action]
        scope: "${values.private_service_connection.private_connection_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true

  azurerm_private_endpoint_application_security_group_association:
    resources: ["${values.private_endpoint_id}"]
    borrowed: true
    needs:
      - reason: Read the private endpoint
        actions: [Microsoft.Network/privateEndpoints/read]
      - reason: Write the private endpoint, which holds this setting
        actions: [Microsoft.Network/privateEndpoints/write]
        phases: [create, update, delete]
      - reason: Read the application security group
        actions: [Microsoft.Network/applicationSecurityGroups/read]
        scope: "${values.application_security_group_id}"
      - reason: Join the application security group
        if_field: [values.application_security_group_id]
        actions: [Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action]
        scope: "${values.application_security_group_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Stay in the subnet, since the endpoint is written whole
        if_field: [linked.private_endpoint_id.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${linked.private_endpoint_id.subnet_id}"
        phases: [create, delete]
        source: roles
        inferred: true

  azurerm_private_link_service:
    arm_type: Microsoft.Network/privateLinkServices
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateLinkServices/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.nat_ip_configuration.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.nat_ip_configuration.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Use the load balancer's frontend
        if_field: [values.load_balancer_frontend_ip_configuration_ids]
        actions: [Microsoft.Network/loadBalancers/frontendIPConfigurations/join/action]
        scope: "${values.load_balancer_frontend_ip_configuration_ids}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_bastion_host:
    arm_type: Microsoft.Network/bastionHosts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/bastionHosts/${values.name}"]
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
      - reason: Link the virtual network
        if_field: [values.virtual_network_id]
        actions: [Microsoft.Network/virtualNetworks/join/action]
        scope: "${values.virtual_network_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_virtual_network_gateway:
    arm_type: Microsoft.Network/virtualNetworkGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworkGateways/${values.name}"]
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

  azurerm_local_network_gateway:
    arm_type: Microsoft.Network/localNetworkGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/localNetworkGateways/${values.name}"]

  azurerm_network_watcher:
    arm_type: Microsoft.Network/networkWatchers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/networkWatchers/${values.name}"]
