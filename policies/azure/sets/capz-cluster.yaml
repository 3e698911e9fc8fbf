# Upstream names roles, not actions. These are the operations behind the SDK calls in azure/services. The linked
# checks (`join`, `assign`) follow from the ids that those requests carry, and are marked as inferred.
schema: iamready.needs/v1
name: capz-cluster
cloud: azure
about: What Cluster API Provider Azure does for a self-managed cluster
sources:
  services: https://github.com/kubernetes-sigs/cluster-api-provider-azure/tree/69ec3a40a818/azure/services
  scope: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/scope/cluster.go
  vm-identity: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/docs/book/src/self-managed/vm-identity.md
source: services
variables:
  resource-group: { about: "The cluster's resource group. Unset, the whole subscription is checked" }
  vnet-resource-group: { about: The virtual network's resource group, default: "${resource-group}" }
  dns-resource-group: { about: The private DNS zone's resource group, default: "${resource-group}" }
  capacity-reservation-group: { about: The resource id of the machines' capacity reservation group }
  peer-vnet: { about: The resource id of a peered virtual network }
  vm-identity: { about: The resource id of the machines' user-assigned identity }
  vm-role: { about: The id of the role for system-assigned identities, default: b24988ac-6180-42a0-ab88-20f7382dd24c }
  vm-role-scope: { about: Where system-assigned identities get that role, default: "/subscriptions/${subscription}" }
  disk-encryption-set: { about: The resource id of the disk encryption set }
  image: { about: The resource id of your own image or gallery image }
features:
  existing-vnet: { about: "The virtual network, its subnets and their security groups already exist" }
  nat-gateway: { about: Nodes reach the internet through a NAT gateway, default: true }
  private-cluster: { about: The API server has a private address and a private DNS zone }
  private-ipv6: { about: That private address is IPv6 }
  capacity-reservation: { about: Machines use reserved capacity }
  peering: { about: The virtual network is peered with another }
  private-endpoints: { about: Subnets have private endpoints }
  bastion: { about: An Azure Bastion host }
  availability-sets: { about: "Machines outside any zone go in availability sets", default: true }
  machine-pools: { about: Nodes in scale sets (AzureMachinePool) }
  vm-extensions: { about: "Machines have extensions, such as the one that reports a failed bootstrap" }
  system-assigned-identity: { about: "Machines have `identity: SystemAssigned`" }
  user-assigned-identity: { about: "Machines have `identity: UserAssigned`" }
  disk-encryption: { about: Disks are encrypted with your own key }
  custom-image: { about: Machines boot from your own managed image }
  gallery-image: { about: Machines boot from an image in your own compute gallery }
needs:
  - reason: Find the region's zones and machine sizes
    actions: [Microsoft.Compute/skus/read]
  - reason: Find the cluster's resource group, and tell which resources are the cluster's own
    actions: [Microsoft.Resources/subscriptions/resourceGroups/read, Microsoft.Resources/tags/read]
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
  - reason: Create the cluster's resource group, and keep tags current
    actions: [Microsoft.Resources/subscriptions/resourceGroups/write, Microsoft.Resources/tags/write]
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    phases: [create, update]
  - reason: Delete the cluster's resource group
    actions: [Microsoft.Resources/subscriptions/resourceGroups/delete]
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    phases: [delete]

  - reason: Find the virtual network and its subnets
    actions:
      - Microsoft.Resources/subscriptions/resourceGroups/read
      - Microsoft.Network/virtualNetworks/read
      - Microsoft.Network/virtualNetworks/subnets/read
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    source: scope
  - reason: Put machines and load balancers in the subnets
    actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    phases: [create, update]
    inferred: true
  - reason: Create the virtual network, its subnets, security groups and route table
    unless: [existing-vnet]
    actions:
      - Microsoft.Resources/subscriptions/resourceGroups/write
      - Microsoft.Network/virtualNetworks/write
      - Microsoft.Network/virtualNetworks/subnets/write
      - Microsoft.Network/networkSecurityGroups/read
      - Microsoft.Network/networkSecurityGroups/write
      - Microsoft.Network/routeTables/read
      - Microsoft.Network/routeTables/write
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    phases: [create, update]
    source: scope
  - reason: Attach the security groups and the route table to the subnets
    unless: [existing-vnet]
    actions: [Microsoft.Network/networkSecurityGroups/join/action, Microsoft.Network/routeTables/join/action]
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    phases: [create, update]
    inferred: true
  - reason: Delete the network
    unless: [existing-vnet]
    actions:
      - Microsoft.Network/virtualNetworks/delete
      - Microsoft.Network/virtualNetworks/subnets/delete
      - Microsoft.Network/networkSecurityGroups/delete
      - Microsoft.Network/routeTables/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    phases: [delete]
  - use: nat-gateway
    when: [nat-gateway]
    unless: [existing-vnet]
  - use: peering
    when: [peering]

  - reason: Keep the load balancers, their addresses and the SSH rules
    actions:
      - Microsoft.Network/loadBalancers/read
      - Microsoft.Network/loadBalancers/write
      - Microsoft.Network/loadBalancers/delete
      - Microsoft.Network/loadBalancers/inboundNatRules/read
      - Microsoft.Network/loadBalancers/inboundNatRules/write
      - Microsoft.Network/loadBalancers/inboundNatRules/delete
      - Microsoft.Network/publicIPAddresses/read
      - Microsoft.Network/publicIPAddresses/write
      - Microsoft.Network/publicIPAddresses/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
  - reason: Create, watch and replace machines
    actions:
      - Microsoft.Compute/virtualMachines/read
      - Microsoft.Compute/virtualMachines/write
      - Microsoft.Compute/virtualMachines/delete
      - Microsoft.Compute/disks/delete
      - Microsoft.Network/networkInterfaces/read
      - Microsoft.Network/networkInterfaces/write
      - Microsoft.Network/networkInterfaces/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
  - reason: Connect addresses, load balancers, network interfaces and machines
    actions:
      - Microsoft.Network/publicIPAddresses/join/action
      - Microsoft.Network/loadBalancers/backendAddressPools/join/action
      - Microsoft.Network/loadBalancers/inboundNatRules/join/action
      - Microsoft.Network/networkInterfaces/join/action
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    phases: [create, update]
    inferred: true
  - reason: Spread machines over fault domains
    when: [availability-sets]
    actions:
      - Microsoft.Compute/availabilitySets/read
      - Microsoft.Compute/availabilitySets/write
      - Microsoft.Compute/availabilitySets/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
  - reason: Run extensions on machines
    when: [vm-extensions]
    actions: [Microsoft.Compute/virtualMachines/extensions/read, Microsoft.Compute/virtualMachines/extensions/write]
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    phases: [create, update]
  - reason: Keep the scale sets of machine pools
    when: [machine-pools]
    actions:
      - Microsoft.Compute/virtualMachineScaleSets/read
      - Microsoft.Compute/virtualMachineScaleSets/write
      - Microsoft.Compute/virtualMachineScaleSets/delete
      - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/read
      - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}

  - reason: Give the API server a private name
    when: [private-cluster]
    actions:
      - Microsoft.Network/privateDnsZones/read
      - Microsoft.Network/privateDnsZones/write
      - Microsoft.Network/privateDnsZones/delete
      - Microsoft.Network/privateDnsZones/A/write
      - Microsoft.Network/privateDnsZones/virtualNetworkLinks/read
      - Microsoft.Network/privateDnsZones/virtualNetworkLinks/write
      - Microsoft.Network/privateDnsZones/virtualNetworkLinks/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${dns-resource-group}}
  - reason: Give the API server's IPv6 address a private name
    when: [private-cluster, private-ipv6]
    actions: [Microsoft.Network/privateDnsZones/AAAA/write]
    scope: /subscriptions/${subscription}${?/resourceGroups/${dns-resource-group}}
  - reason: Link the private DNS zone to the virtual network
    when: [private-cluster]
    actions: [Microsoft.Network/virtualNetworks/join/action]
    scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    phases: [create]
    inferred: true
  - reason: Keep the private endpoints
    when: [private-endpoints]
    actions:
      - Microsoft.Network/privateEndpoints/read
      - Microsoft.Network/privateEndpoints/write
      - Microsoft.Network/privateEndpoints/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
  - reason: Keep the bastion host
    when: [bastion]
    actions:
      - Microsoft.Network/bastionHosts/read
      - Microsoft.Network/bastionHosts/write
      - Microsoft.Network/bastionHosts/delete
    scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}

  - reason: See whether a machine's own identity has its role yet
    when: [system-assigned-identity]
    actions: [Microsoft.Authorization/roleAssignments/read]
    scope: ${vm-role-scope}
    phases: [create, update]
  - reason: Give each machine's own identity its role
    when: [system-assigned-identity]
    actions: [Microsoft.Authorization/roleAssignments/write]
    scope: ${vm-role-scope}
    context:
      "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": ${vm-role}
      "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": ServicePrincipal
    phases: [create, update]
    source: vm-identity
  - reason: Look up the machines' identity
    when: [user-assigned-identity]
    actions: [Microsoft.ManagedIdentity/userAssignedIdentities/read]
    scope: ${vm-identity|/subscriptions/${subscription}${?/resourceGroups/${resource-group}}}
  - reason: Give machines their identity
    when: [user-assigned-identity]
    actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
    scope: ${vm-identity|/subscriptions/${subscription}${?/resourceGroups/${resource-group}}}
    phases: [create, update]
    inferred: true
  - reason: Put machines in your capacity reservation
    when: [capacity-reservation]
    actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
    scope: ${capacity-reservation-group|/subscriptions/${subscription}}
    phases: [create, update]
    inferred: true
  - reason: Encrypt disks with your key
    when: [disk-encryption]
    actions: [Microsoft.Compute/diskEncryptionSets/read]
    scope: ${disk-encryption-set|/subscriptions/${subscription}${?/resourceGroups/${resource-group}}}
    phases: [create, update]
    inferred: true
  - reason: Boot machines from your image
    when: [custom-image]
    actions: [Microsoft.Compute/images/read]
    scope: ${image|/subscriptions/${subscription}}
    phases: [create, update]
    inferred: true
  - reason: Boot machines from your gallery's image
    when: [gallery-image]
    actions: [Microsoft.Compute/galleries/images/versions/read]
    scope: ${image|/subscriptions/${subscription}}
    phases: [create, update]
    inferred: true
sets:
  nat-gateway:
    - reason: Keep the nodes' NAT gateway
      actions:
        - Microsoft.Network/natGateways/read
        - Microsoft.Network/natGateways/write
        - Microsoft.Network/natGateways/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    - reason: Attach the NAT gateway to the nodes' subnet
      actions: [Microsoft.Network/natGateways/join/action]
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
      phases: [create, update]
      inferred: true
  peering:
    - reason: Peer the cluster's network with the other one
      actions:
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/read
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/write
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/delete
        - Microsoft.Network/virtualNetworks/peer/action
      scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
      inferred: true
    - reason: Peer the other network with the cluster's
      actions:
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/read
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/write
        - Microsoft.Network/virtualNetworks/virtualNetworkPeerings/delete
        - Microsoft.Network/virtualNetworks/peer/action
      scope: ${peer-vnet|/subscriptions/${subscription}}
      inferred: true
