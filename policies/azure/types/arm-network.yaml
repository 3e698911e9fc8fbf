schema: iamready.needs/v1
name: arm-network
cloud: azure
about: What network resources in a template need, beyond their own operations
sources:
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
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
  "Microsoft.Network/virtualNetworks":
    needs:
      - reason: Attach the network security group
        if_field: [values.properties.subnets.properties.networkSecurityGroup.id]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.properties.subnets.properties.networkSecurityGroup.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the route table
        if_field: [values.properties.subnets.properties.routeTable.id]
        actions: [Microsoft.Network/routeTables/join/action]
        scope: "${values.properties.subnets.properties.routeTable.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the NAT gateway
        if_field: [values.properties.subnets.properties.natGateway.id]
        actions: [Microsoft.Network/natGateways/join/action]
        scope: "${values.properties.subnets.properties.natGateway.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the service endpoint policy
        if_field: [values.properties.subnets.properties.serviceEndpointPolicies.id]
        actions: [Microsoft.Network/serviceEndpointPolicies/join/action]
        scope: "${values.properties.subnets.properties.serviceEndpointPolicies.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the DDoS protection plan
        if_field: [values.properties.ddosProtectionPlan.id]
        actions: [Microsoft.Network/ddosProtectionPlans/join/action]
        scope: "${values.properties.ddosProtectionPlan.id}"
        phases: [create, update]
        inferred: true
      - reason: Peer with the other network
        if_field: [values.properties.virtualNetworkPeerings.properties.remoteVirtualNetwork.id]
        actions: [Microsoft.Network/virtualNetworks/peer/action]
        scope: "${values.properties.virtualNetworkPeerings.properties.remoteVirtualNetwork.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/virtualNetworks/subnets":
    needs:
      - reason: Attach the network security group
        if_field: [values.properties.networkSecurityGroup.id]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.properties.networkSecurityGroup.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the route table
        if_field: [values.properties.routeTable.id]
        actions: [Microsoft.Network/routeTables/join/action]
        scope: "${values.properties.routeTable.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the NAT gateway
        if_field: [values.properties.natGateway.id]
        actions: [Microsoft.Network/natGateways/join/action]
        scope: "${values.properties.natGateway.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the service endpoint policy
        if_field: [values.properties.serviceEndpointPolicies.id]
        actions: [Microsoft.Network/serviceEndpointPolicies/join/action]
        scope: "${values.properties.serviceEndpointPolicies.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/virtualNetworks/virtualNetworkPeerings":
    needs:
      - reason: Peer with the other network
        if_field: [values.properties.remoteVirtualNetwork.id]
        actions: [Microsoft.Network/virtualNetworks/peer/action]
        scope: "${values.properties.remoteVirtualNetwork.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/natGateways":
    needs:
      - reason: Use the public address
        if_field: [values.properties.publicIpAddresses.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.publicIpAddresses.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address prefix
        if_field: [values.properties.publicIpPrefixes.id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.publicIpPrefixes.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/publicIPAddresses":
    needs:
      - reason: Use the public address prefix
        if_field: [values.properties.publicIPPrefix.id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.publicIPPrefix.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/networkInterfaces":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.ipConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.ipConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.ipConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the network security group
        if_field: [values.properties.networkSecurityGroup.id]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: "${values.properties.networkSecurityGroup.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the load balancer's backend pool
        if_field: [values.properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id]
        actions: [Microsoft.Network/loadBalancers/backendAddressPools/join/action]
        scope: "${values.properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the application security group
        if_field: [values.properties.ipConfigurations.properties.applicationSecurityGroups.id]
        actions: [Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action]
        scope: "${values.properties.ipConfigurations.properties.applicationSecurityGroups.id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Network/loadBalancers":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.frontendIPConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.frontendIPConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.frontendIPConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.frontendIPConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address prefix
        if_field: [values.properties.frontendIPConfigurations.properties.publicIPPrefix.id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.properties.frontendIPConfigurations.properties.publicIPPrefix.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/applicationGateways":
    needs:
      - use: assign-identities
      - reason: Join the subnet
        if_field: [values.properties.gatewayIPConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.gatewayIPConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the subnet
        if_field: [values.properties.frontendIPConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.frontendIPConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.frontendIPConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.frontendIPConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the web application firewall policy
        if_field: [values.properties.firewallPolicy.id]
        actions: [Microsoft.Network/ApplicationGatewayWebApplicationFirewallPolicies/join/action]
        scope: "${values.properties.firewallPolicy.id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Network/azureFirewalls":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.ipConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.ipConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.ipConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
      - reason: Join the subnet
        if_field: [values.properties.managementIpConfiguration.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.managementIpConfiguration.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.managementIpConfiguration.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.managementIpConfiguration.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
      - reason: Attach the firewall policy
        if_field: [values.properties.firewallPolicy.id]
        actions: [Microsoft.Network/firewallPolicies/join/action]
        scope: "${values.properties.firewallPolicy.id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Network/firewallPolicies":
    needs:
      - use: assign-identities
      - reason: Attach the firewall policy
        if_field: [values.properties.basePolicy.id]
        actions: [Microsoft.Network/firewallPolicies/join/action]
        scope: "${values.properties.basePolicy.id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  "Microsoft.Network/bastionHosts":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.ipConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.ipConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.ipConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true

  "Microsoft.Network/virtualNetworkGateways":
    needs:
      - reason: Join the subnet
        if_field: [values.properties.ipConfigurations.properties.subnet.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.properties.ipConfigurations.properties.subnet.id}"
        phases: [create, update]
        inferred: true
      - reason: Use the public address
        if_field: [values.properties.ipConfigurations.properties.publicIPAddress.id]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.properties.ipConfigurations.properties.publicIPAddress.id}"
        phases: [create, update]
        inferred: true
