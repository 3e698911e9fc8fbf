schema: iamready.needs/v1
name: arm-aks
cloud: azure
about: What AKS clusters, registries and role assignments in a template need, beyond their own operations
sources:
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  aks: https://github.com/MicrosoftDocs/azure-aks-docs/blob/5011aadc6691/articles/aks/aks-service-permissions.md
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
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
  "Microsoft.ContainerService/managedClusters":
    needs:
      - use: assign-identities
      - reason: Give the kubelet its identity
        if_field: [values.properties.identityProfile.kubeletidentity.resourceId]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${values.properties.identityProfile.kubeletidentity.resourceId}"
        phases: [create, update]
        inferred: true
      - reason: Join the subnet
        if_field: [values.properties.agentPoolProfiles.vnetSubnetID]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.agentPoolProfiles.vnetSubnetID}"
        phases: [create, update]
        source: aks
      - reason: Join the subnet
        if_field: [values.properties.agentPoolProfiles.podSubnetID]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.agentPoolProfiles.podSubnetID}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.properties.agentPoolProfiles.nodePublicIPPrefixID]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.agentPoolProfiles.nodePublicIPPrefixID}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Join the proximity placement group
        if_field: [values.properties.agentPoolProfiles.proximityPlacementGroupID]
        actions: [Microsoft.Compute/proximityPlacementGroups/write]
        scope: "${values.properties.agentPoolProfiles.proximityPlacementGroupID}"
        phases: [create, update]
        source: aks
      - reason: Use the capacity reservation
        if_field: [values.properties.agentPoolProfiles.capacityReservationGroupID]
        actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
        scope: "${values.properties.agentPoolProfiles.capacityReservationGroupID}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Put the API server in its subnet
        if_field: [values.properties.apiServerAccessProfile.subnetId]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.apiServerAccessProfile.subnetId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Name the disk encryption set
        if_field: [values.properties.diskEncryptionSetID]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: "${values.properties.diskEncryptionSetID}"
        phases: [create, update]
        source: aks
      - reason: Use the public address
        if_field: [values.properties.networkProfile.loadBalancerProfile.outboundIPs.publicIPs.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.networkProfile.loadBalancerProfile.outboundIPs.publicIPs.id}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.properties.networkProfile.loadBalancerProfile.outboundIPPrefixes.publicIPPrefixes.id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.networkProfile.loadBalancerProfile.outboundIPPrefixes.publicIPPrefixes.id}"
        phases: [create, update]
        source: aks
      - reason: Connect the cluster to the workspace
        if_field: [values.properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID]
        actions: [Microsoft.OperationalInsights/workspaces/read, Microsoft.OperationalInsights/workspaces/sharedKeys/read]
        scope: "${values.properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID}"
        phases: [create, update]
        source: aks
        unless_field: [values.properties.addonProfiles.omsagent.enabled=false]
      - reason: Add the container insights solution beside the workspace
        if_field: [values.properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID]
        actions: [Microsoft.OperationsManagement/solutions/read, Microsoft.OperationsManagement/solutions/write]
        scope: "${values.properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID}"
        phases: [create]
        possible: true
        source: aks
        unless_field: [values.properties.addonProfiles.omsagent.enabled=false]
      - reason: Send data to the workspace
        if_field: [values.properties.securityProfile.defender.logAnalyticsWorkspaceResourceId]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.properties.securityProfile.defender.logAnalyticsWorkspaceResourceId}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Hand the gateway to the ingress add-on
        if_field: [values.properties.addonProfiles.ingressApplicationGateway.config.applicationGatewayId]
        actions: [Microsoft.Network/applicationGateways/read, Microsoft.Network/applicationGateways/write]
        scope: "${values.properties.addonProfiles.ingressApplicationGateway.config.applicationGatewayId}"
        phases: [create, update]
        source: aks
        unless_field: [values.properties.addonProfiles.ingressApplicationGateway.enabled=false]
      - reason: Join the subnet
        if_field: [values.properties.addonProfiles.ingressApplicationGateway.config.subnetId]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.addonProfiles.ingressApplicationGateway.config.subnetId}"
        phases: [create, update]
        source: aks
        unless_field: [values.properties.addonProfiles.ingressApplicationGateway.enabled=false]

  "Microsoft.ContainerService/managedClusters/agentPools":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.vnetSubnetID]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.vnetSubnetID}"
        phases: [create, update]
        source: aks
      - reason: Join the subnet
        if_field: [values.properties.podSubnetID]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.podSubnetID}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.properties.nodePublicIPPrefixID]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.nodePublicIPPrefixID}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Join the proximity placement group
        if_field: [values.properties.proximityPlacementGroupID]
        actions: [Microsoft.Compute/proximityPlacementGroups/write]
        scope: "${values.properties.proximityPlacementGroupID}"
        phases: [create, update]
        source: aks
      - reason: Use the capacity reservation
        if_field: [values.properties.capacityReservationGroupID]
        actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
        scope: "${values.properties.capacityReservationGroupID}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Authorization/roleAssignments":
    needs:
      - reason: Assign the role
        actions: [Microsoft.Authorization/roleAssignments/write]
        context:
          "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": "${self.role}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalId]": "${self.principal}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": "${values.properties.principalType}"
        phases: [create, update]
        source: operations
      - reason: Remove the role assignment
        actions: [Microsoft.Authorization/roleAssignments/delete]
        context:
          "@Resource[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": "${self.role}"
          "@Resource[Microsoft.Authorization/roleAssignments:PrincipalId]": "${self.principal}"
          "@Resource[Microsoft.Authorization/roleAssignments:PrincipalType]": "${values.properties.principalType}"
        phases: [delete]
        source: operations

  "Microsoft.Authorization/roleDefinitions":
    needs:
      - reason: Write the role
        actions: [Microsoft.Authorization/roleDefinitions/write]
        phases: [create, update]
        source: operations
      - reason: Make the role assignable in each of its scopes
        if_field: [values.properties.assignableScopes]
        actions: [Microsoft.Authorization/roleDefinitions/write]
        scope: "${values.properties.assignableScopes}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Authorization/policyAssignments":
    needs:
      - use: assign-identities

  "Microsoft.ContainerRegistry/registries":
    needs:
      - use: assign-identities

  "Microsoft.ContainerInstance/containerGroups":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field: [values.properties.subnetIds.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.subnetIds.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Resources/deploymentScripts":
    needs:
      - use: assign-identities
      - reason: Run the script in a container, with a storage account for its files
        actions:
          - Microsoft.ContainerInstance/containerGroups/read
          - Microsoft.ContainerInstance/containerGroups/write
          - Microsoft.ContainerInstance/containerGroups/delete
          - Microsoft.Storage/storageAccounts/read
          - Microsoft.Storage/storageAccounts/write
          - Microsoft.Storage/storageAccounts/delete
          - Microsoft.Storage/storageAccounts/listKeys/action
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
