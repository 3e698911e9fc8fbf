schema: iamready.needs/v1
name: arm-endpoints
cloud: azure
about: What private endpoints and DNS links in a template need, beyond their own operations
sources:
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
source: roles

types:
  "Microsoft.Network/privateEndpoints":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Approve the connection to the vault
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.KeyVault/vaults/*
        actions: [Microsoft.KeyVault/vaults/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        inferred: true
      - reason: Approve the connection to the registry
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.ContainerRegistry/registries/*
        actions: [Microsoft.ContainerRegistry/registries/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        inferred: true
      - reason: Approve the connection to the storage account
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.Storage/storageAccounts/*
        actions: [Microsoft.Storage/storageAccounts/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        inferred: true
      - reason: Approve the connection to the SQL server
        if_field: [values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.Sql/servers/*]
        actions: [Microsoft.Sql/servers/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the PostgreSQL server
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.DBforPostgreSQL/flexibleServers/*
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the MySQL server
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.DBforMySQL/flexibleServers/*
        actions: [Microsoft.DBforMySQL/flexibleServers/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the cache
        if_field: [values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.Cache/redis/*]
        actions: [Microsoft.Cache/redis/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the Cosmos DB account
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.DocumentDB/databaseAccounts/*
        actions: [Microsoft.DocumentDB/databaseAccounts/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the Service Bus namespace
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.ServiceBus/namespaces/*
        actions: [Microsoft.ServiceBus/namespaces/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the Event Hubs namespace
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.EventHub/namespaces/*
        actions: [Microsoft.EventHub/namespaces/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the AI services account
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.CognitiveServices/accounts/*
        actions: [Microsoft.CognitiveServices/accounts/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the configuration store
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.AppConfiguration/configurationStores/*
        actions: [Microsoft.AppConfiguration/configurationStores/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the cluster
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.ContainerService/managedClusters/*
        actions: [Microsoft.ContainerService/managedClusters/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the private link scope
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.Insights/privateLinkScopes/*
        actions: [Microsoft.Insights/privateLinkScopes/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Approve the connection to the private link service
        if_field:
          - values.properties.privateLinkServiceConnections.properties.privateLinkServiceId=*/Microsoft.Network/privateLinkServices/*
        actions: [Microsoft.Network/privateLinkServices/privateEndpointConnectionsApproval/action]
        scope: "${values.properties.privateLinkServiceConnections.properties.privateLinkServiceId}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Join the application security group
        if_field: [values.properties.applicationSecurityGroups.id]
        actions: [Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action]
        scope: "${values.properties.applicationSecurityGroups.id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Network/privateEndpoints/privateDnsZoneGroups":
    needs:
      - reason: Keep records in the private DNS zone
        if_field: [values.properties.privateDnsZoneConfigs.properties.privateDnsZoneId]
        actions: [Microsoft.Network/privateDnsZones/join/action]
        scope: "${values.properties.privateDnsZoneConfigs.properties.privateDnsZoneId}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/privateDnsZones/virtualNetworkLinks":
    needs:
      - reason: Link the virtual network
        if_field: [values.properties.virtualNetwork.id]
        actions: [Microsoft.Network/virtualNetworks/join/action]
        scope: "${values.properties.virtualNetwork.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/privateLinkServices":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.ipConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the load balancer's frontend
        if_field: [values.properties.loadBalancerFrontendIpConfigurations.id]
        actions: [Microsoft.Network/loadBalancers/frontendIPConfigurations/join/action]
        scope: "${values.properties.loadBalancerFrontendIpConfigurations.id}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.ServiceNetworking/trafficControllers/associations":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.subnet.id}"
        phases: [create, update]
        inferred: true
