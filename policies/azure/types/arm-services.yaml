schema: iamready.needs/v1
name: arm-services
cloud: azure
about: What machines, vaults, databases and monitoring in a template need, beyond their own operations
sources:
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  mpf: https://github.com/Azure/mpf/tree/852a52601e71
source: roles

sets:
  assign-identities:
    - reason: Assign the managed identity
      if_field: [self.identities]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${self.identities}"
      phases: [create, update]
      inferred: true

types:
  "Microsoft.Compute/virtualMachines":
    needs:
      - use: assign-identities
      - reason: Attach the network interface
        if_field: [values.properties.networkProfile.networkInterfaces.id]
        actions: [Microsoft.Network/networkInterfaces/join/action]
        scope: "${values.properties.networkProfile.networkInterfaces.id}"
        phases: [create, update]
        inferred: true
      - reason: Name the disk encryption set
        if_field: [values.properties.storageProfile.osDisk.managedDisk.diskEncryptionSet.id]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: "${values.properties.storageProfile.osDisk.managedDisk.diskEncryptionSet.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the availability set
        if_field: [values.properties.availabilitySet.id]
        actions: [Microsoft.Compute/availabilitySets/write]
        scope: "${values.properties.availabilitySet.id}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.Compute/virtualMachineScaleSets":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field:
          - values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.subnet.id
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the network security group
        if_field:
          - values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.networkSecurityGroup.id
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.networkSecurityGroup.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the load balancer's backend pool
        if_field:
          - values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id
        actions: [Microsoft.Network/loadBalancers/backendAddressPools/join/action]
        scope: "${values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the gateway's backend pool
        if_field:
          - values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.applicationGatewayBackendAddressPools.id
        actions: [Microsoft.Network/applicationGateways/backendAddressPools/join/action]
        scope: "${values.properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations.properties.applicationGatewayBackendAddressPools.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Compute/disks":
    needs:
      - reason: Name the disk encryption set
        if_field: [values.properties.encryption.diskEncryptionSetId]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: "${values.properties.encryption.diskEncryptionSetId}"
        phases: [create, update]
        inferred: true

  "Microsoft.Compute/diskEncryptionSets":
    needs:
      - use: assign-identities

  "Microsoft.KeyVault/vaults":
    needs:
      - reason: Admit the subnet through its service endpoint
        if_field: [values.properties.networkAcls.virtualNetworkRules.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.properties.networkAcls.virtualNetworkRules.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Storage/storageAccounts":
    needs:
      - use: assign-identities
      - reason: Admit the subnet through its service endpoint
        if_field: [values.properties.networkAcls.virtualNetworkRules.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.properties.networkAcls.virtualNetworkRules.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Insights/diagnosticSettings":
    needs:
      - reason: Send data to the workspace
        if_field: [values.properties.workspaceId]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.properties.workspaceId}"
        phases: [create, update]
        source: mpf
        inferred: true
      - reason: Send data to the storage account
        if_field: [values.properties.storageAccountId]
        actions: [Microsoft.Storage/storageAccounts/listKeys/action]
        scope: "${values.properties.storageAccountId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Send data to the event hub
        if_field: [values.properties.eventHubAuthorizationRuleId]
        actions: [Microsoft.EventHub/namespaces/authorizationRules/listKeys/action]
        scope: "${values.properties.eventHubAuthorizationRuleId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.Insights/dataCollectionRules":
    needs:
      - use: assign-identities
      - reason: Send data to the workspace
        if_field: [values.properties.destinations.logAnalytics.workspaceResourceId]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.properties.destinations.logAnalytics.workspaceResourceId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Name the Azure Monitor workspace
        if_field: [values.properties.destinations.monitoringAccounts.accountResourceId]
        actions: [Microsoft.Monitor/accounts/read]
        scope: "${values.properties.destinations.monitoringAccounts.accountResourceId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Name the data collection endpoint
        if_field: [values.properties.dataCollectionEndpointId]
        actions: [Microsoft.Insights/dataCollectionEndpoints/read]
        scope: "${values.properties.dataCollectionEndpointId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.Insights/dataCollectionRuleAssociations":
    needs:
      - reason: Name the data collection rule
        if_field: [values.properties.dataCollectionRuleId]
        actions: [Microsoft.Insights/dataCollectionRules/read]
        scope: "${values.properties.dataCollectionRuleId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Name the data collection endpoint
        if_field: [values.properties.dataCollectionEndpointId]
        actions: [Microsoft.Insights/dataCollectionEndpoints/read]
        scope: "${values.properties.dataCollectionEndpointId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.OperationsManagement/solutions":
    needs:
      - reason: Add the solution to the workspace
        if_field: [values.properties.workspaceResourceId]
        actions: [Microsoft.OperationalInsights/workspaces/write]
        scope: "${values.properties.workspaceResourceId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.DBforPostgreSQL/flexibleServers":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field: [values.properties.network.delegatedSubnetResourceId]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.network.delegatedSubnetResourceId}"
        phases: [create, update]
        inferred: true
      - reason: Keep records in the private DNS zone
        if_field: [values.properties.network.privateDnsZoneArmResourceId]
        actions: [Microsoft.Network/privateDnsZones/join/action]
        scope: "${values.properties.network.privateDnsZoneArmResourceId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.DBforMySQL/flexibleServers":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field: [values.properties.network.delegatedSubnetResourceId]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.network.delegatedSubnetResourceId}"
        phases: [create, update]
        inferred: true
      - reason: Keep records in the private DNS zone
        if_field: [values.properties.network.privateDnsZoneArmResourceId]
        actions: [Microsoft.Network/privateDnsZones/join/action]
        scope: "${values.properties.network.privateDnsZoneArmResourceId}"
        phases: [create, update]
        possible: true
        inferred: true

  "Microsoft.Sql/servers":
    needs:
      - use: assign-identities

  "Microsoft.Sql/servers/virtualNetworkRules":
    needs:
      - reason: Admit the subnet through its service endpoint
        if_field: [values.properties.virtualNetworkSubnetId]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.properties.virtualNetworkSubnetId}"
        phases: [create, update]
        inferred: true

  "Microsoft.Cache/redis":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field: [values.properties.subnetId]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.subnetId}"
        phases: [create, update]
        inferred: true

  "Microsoft.DocumentDB/databaseAccounts":
    needs:
      - use: assign-identities
      - reason: Admit the subnet through its service endpoint
        if_field: [values.properties.virtualNetworkRules.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.properties.virtualNetworkRules.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Dashboard/grafana":
    needs:
      - use: assign-identities
