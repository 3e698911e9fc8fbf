schema: iamready.workload/v1
name: openshift-azure
cloud: azure
about: An OpenShift cluster on Azure, made by openshift-install
sources:
  docs: https://github.com/openshift/openshift-docs/blob/038c90063a1a/modules/minimum-required-permissions-ipi-azure.adoc
  identity: https://github.com/openshift/installer/pull/9718
  shared-key: https://github.com/openshift/installer/blob/01812b66eb92/pkg/types/azure/platform.go
source: docs
variables:
  resource-group: { about: "The cluster's resource group, if you made it. Unset, the whole subscription is checked" }
  vnet-resource-group: { about: The virtual network's resource group, default: "${resource-group}" }
  dns-resource-group: { about: The resource group of the base domain's DNS zone }
  vm-identity: { about: The resource id of an identity that you made for the machines }
  disk-encryption-set: { about: The resource id of the disk encryption set }
  disk-encryption-path: { about: "That id from /resourceGroups on, for a set in the cluster's subscription" }
features:
  existing-vnet: { about: The virtual network and its subnets exist already (virtualNetwork) }
  private-cluster: { about: "The cluster has no public names (publish: Internal)" }
  new-identity: { about: The installer makes an identity for the machines and gives it a role, default: true }
  user-assigned-identity: { about: Machines get an identity that you made (userAssignedIdentities) }
  nat-gateway: { about: Nodes reach the internet through a NAT gateway (outboundType) }
  disk-encryption: { about: Disks are encrypted with your own key (diskEncryptionSet) }
  marketplace-image: { about: Machines boot from a Marketplace image with a purchase plan (osImage) }
  no-shared-key: { about: "The bootstrap storage account refuses account keys (allowSharedKeyAccess: false)" }
  private-registry: { about: The image registry's storage has a private endpoint }
  manual: { about: "credentialsMode: Manual. The operators do not use the installer's credentials" }
  unused-grants: { about: Also the entries of Red Hat's list that name Azure's own events and audits }
documents:
  install-config:
    select: [{ if_field: [platform.azure] }]
    id: metadata.name
    variables:
      resource-group: { from: platform.azure.resourceGroupName }
      vnet-resource-group: { from: platform.azure.networkResourceGroupName }
      dns-resource-group: { from: platform.azure.baseDomainResourceGroupName }
    features:
      manual: [{ if_field: [credentialsMode=Manual] }]
      existing-vnet: [{ if_field: [platform.azure.virtualNetwork] }]
      nat-gateway: [{ if_field: [platform.azure.outboundType=NATGateway*] }]
      no-shared-key: [{ if_field: [platform.azure.allowSharedKeyAccess=false] }]
unseen:
  - quotas
  - "in manual mode, the operators' own identities (pass their CredentialsRequests with -f)"

identities:
  installer:
    about: The service principal that runs openshift-install; outside manual mode the operators use it too
    principal: self
    needs:
      - use: create
        phases: [create]
      - use: machines
        phases: [create]
      - use: operators
        unless: [manual]
        phases: [run, update]
      - use: destroy
        phases: [delete]
      - reason: Match Red Hat's list, though no call is known
        when: [unused-grants]
        actions:
          - Microsoft.Authorization/policies/audit/action
          - Microsoft.Authorization/policies/auditIfNotExists/action
          - Microsoft.Resourcehealth/healthevent/Activated/action
          - Microsoft.Resourcehealth/healthevent/InProgress/action
          - Microsoft.Resourcehealth/healthevent/Pending/action
          - Microsoft.Resourcehealth/healthevent/Resolved/action
          - Microsoft.Resourcehealth/healthevent/Updated/action
          - Microsoft.ManagedIdentity/register/action

sets:
  create:
    - reason: Create and tag the cluster's resource group
      actions:
        - Microsoft.Resources/subscriptions/resourceGroups/read
        - Microsoft.Resources/subscriptions/resourceGroups/write
        - Microsoft.Resources/tags/write
      scope: &cluster /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    - reason: Upload the boot image and the bootstrap data
      actions:
        - Microsoft.Storage/storageAccounts/read
        - Microsoft.Storage/storageAccounts/write
        - Microsoft.Storage/storageAccounts/listKeys/action
        - Microsoft.Storage/storageAccounts/blobServices/read
        - Microsoft.Storage/storageAccounts/blobServices/containers/write
      scope: *cluster
    - reason: Upload them without account keys, which Owner and Contributor cannot do
      when: [no-shared-key]
      actions: [Microsoft.Storage/storageAccounts/blobServices/generateUserDelegationKey/action]
      data_actions:
        - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read
        - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write
      scope: *cluster
      source: shared-key
      inferred: true
    - reason: Publish the boot image in a gallery
      actions:
        - Microsoft.Compute/disks/beginGetAccess/action
        - Microsoft.Compute/galleries/read
        - Microsoft.Compute/galleries/write
        - Microsoft.Compute/galleries/images/read
        - Microsoft.Compute/galleries/images/write
        - Microsoft.Compute/galleries/images/versions/write
      scope: *cluster
    - reason: Check and accept the Marketplace image's terms
      when: [marketplace-image]
      actions:
        - Microsoft.MarketplaceOrdering/offertypes/publishers/offers/plans/agreements/read
        - Microsoft.MarketplaceOrdering/offertypes/publishers/offers/plans/agreements/write

    - reason: Create the virtual network and its subnets
      unless: [existing-vnet]
      actions: [Microsoft.Network/virtualNetworks/write, Microsoft.Network/virtualNetworks/subnets/write]
      scope: &network /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    - reason: Find a free address for the API, and link the private DNS zone to the network
      actions:
        - Microsoft.Network/virtualNetworks/checkIpAddressAvailability/read
        - Microsoft.Network/virtualNetworks/join/action
      scope: *network
    - reason: Create the nodes' route table
      unless: [existing-vnet]
      actions:
        - Microsoft.Network/routeTables/read
        - Microsoft.Network/routeTables/write
        - Microsoft.Network/routeTables/join/action
      scope: *cluster
    - reason: Create the nodes' NAT gateway and attach it to their subnet
      when: [nat-gateway]
      actions:
        - Microsoft.Network/natGateways/read
        - Microsoft.Network/natGateways/write
        - Microsoft.Network/natGateways/join/action
      scope: *cluster
    - reason: Open SSH to the bootstrap machine, then close it and remove the machine
      actions:
        - Microsoft.Compute/virtualMachines/powerOff/action
        - Microsoft.Network/loadBalancers/inboundNatRules/read
        - Microsoft.Network/loadBalancers/inboundNatRules/write
        - Microsoft.Network/loadBalancers/inboundNatRules/delete
        - Microsoft.Network/networkSecurityGroups/securityRules/read
        - Microsoft.Network/networkSecurityGroups/securityRules/write
        - Microsoft.Network/networkSecurityGroups/securityRules/delete
      scope: *cluster
    - reason: Give the API its private names
      actions:
        - Microsoft.Network/privateDnsZones/read
        - Microsoft.Network/privateDnsZones/write
        - Microsoft.Network/privateDnsZones/A/read
        - Microsoft.Network/privateDnsZones/A/write
        - Microsoft.Network/privateDnsZones/SOA/read
        - Microsoft.Network/privateDnsZones/virtualNetworkLinks/read
        - Microsoft.Network/privateDnsZones/virtualNetworkLinks/write
      scope: *cluster
    - reason: Give the API and the applications their public names
      unless: [private-cluster]
      actions:
        - Microsoft.Network/dnsZones/read
        - Microsoft.Network/dnsZones/A/write
        - Microsoft.Network/dnsZones/CNAME/read
        - Microsoft.Network/dnsZones/CNAME/write
      scope: &dns /subscriptions/${subscription}${?/resourceGroups/${dns-resource-group}}

    - reason: Create the machines' identity
      when: [new-identity]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/write, Microsoft.Authorization/roleAssignments/read]
      scope: *cluster
    - reason: "Make the machines' identity a Contributor; `identity.type: None` avoids this"
      when: [new-identity]
      actions: [Microsoft.Authorization/roleAssignments/write]
      scope: *cluster
      context:
        "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": b24988ac-6180-42a0-ab88-20f7382dd24c
      source: identity

  # The installer does this for the control plane, and the cluster goes on doing it.
  machines:
    - reason: Create and replace machines
      actions:
        - Microsoft.Compute/availabilitySets/read
        - Microsoft.Compute/availabilitySets/write
        - Microsoft.Compute/disks/read
        - Microsoft.Compute/disks/write
        - Microsoft.Compute/disks/delete
        - Microsoft.Compute/galleries/images/versions/read
        - Microsoft.Compute/virtualMachines/read
        - Microsoft.Compute/virtualMachines/write
        - Microsoft.Compute/virtualMachines/delete
        - Microsoft.Network/networkInterfaces/read
        - Microsoft.Network/networkInterfaces/write
        - Microsoft.Network/networkInterfaces/delete
        - Microsoft.Network/networkInterfaces/join/action
      scope: *cluster
    - reason: Put machines and load balancers in the subnets
      actions:
        - Microsoft.Network/virtualNetworks/read
        - Microsoft.Network/virtualNetworks/subnets/read
        - Microsoft.Network/virtualNetworks/subnets/join/action
      scope: *network
    - reason: Keep the load balancers, their addresses and the security group
      actions:
        - Microsoft.Network/loadBalancers/read
        - Microsoft.Network/loadBalancers/write
        - Microsoft.Network/loadBalancers/backendAddressPools/read
        - Microsoft.Network/loadBalancers/backendAddressPools/write
        - Microsoft.Network/loadBalancers/backendAddressPools/join/action
        - Microsoft.Network/loadBalancers/inboundNatRules/join/action
        - Microsoft.Network/networkSecurityGroups/read
        - Microsoft.Network/networkSecurityGroups/write
        - Microsoft.Network/networkSecurityGroups/join/action
        - Microsoft.Network/publicIPAddresses/read
        - Microsoft.Network/publicIPAddresses/write
        - Microsoft.Network/publicIPAddresses/delete
        - Microsoft.Network/publicIPAddresses/join/action
      scope: *cluster
    - reason: Give machines the identity that the installer made
      when: [new-identity]
      actions: &assign
        - Microsoft.ManagedIdentity/userAssignedIdentities/read
        - Microsoft.ManagedIdentity/userAssignedIdentities/assign/action
      scope: *cluster
    - reason: Give machines your identity
      when: [user-assigned-identity]
      actions: *assign
      scope: ${vm-identity|/subscriptions/${subscription}}
    - reason: Encrypt disks with your key
      when: [disk-encryption]
      actions: [Microsoft.Compute/diskEncryptionSets/read]
      scope: ${disk-encryption-set|/subscriptions/${subscription}${?${disk-encryption-path}}}

  operators:
    - use: machines
    - reason: Keep snapshots, file shares and the image registry's storage
      actions:
        - Microsoft.Compute/snapshots/read
        - Microsoft.Compute/snapshots/write
        - Microsoft.Compute/snapshots/delete
        - Microsoft.Storage/storageAccounts/read
        - Microsoft.Storage/storageAccounts/write
        - Microsoft.Storage/storageAccounts/listKeys/action
        - Microsoft.Storage/storageAccounts/fileServices/read
        - Microsoft.Storage/storageAccounts/fileServices/shares/read
        - Microsoft.Storage/storageAccounts/fileServices/shares/write
        - Microsoft.Storage/storageAccounts/fileServices/shares/delete
      scope: *cluster
    - reason: Keep the applications' private names
      actions: [Microsoft.Network/privateDnsZones/A/write, Microsoft.Network/privateDnsZones/A/delete]
      scope: *cluster
    - reason: Keep the applications' public names
      unless: [private-cluster]
      actions: [Microsoft.Network/dnsZones/A/write]
      scope: *dns
    - reason: Give the image registry's storage a private endpoint
      when: [private-registry]
      actions:
        - Microsoft.Network/privateDnsZones/join/action
        - Microsoft.Network/privateEndpoints/read
        - Microsoft.Network/privateEndpoints/write
        - Microsoft.Network/privateEndpoints/privateDnsZoneGroups/read
        - Microsoft.Network/privateEndpoints/privateDnsZoneGroups/write
        - Microsoft.Storage/storageAccounts/PrivateEndpointConnectionsApproval/action
      scope: *cluster

  destroy:
    - reason: Delete the cluster's resource group and all in it
      actions:
        - Microsoft.Compute/disks/delete
        - Microsoft.Compute/galleries/delete
        - Microsoft.Compute/galleries/images/delete
        - Microsoft.Compute/galleries/images/versions/delete
        - Microsoft.Compute/virtualMachines/delete
        - Microsoft.ManagedIdentity/userAssignedIdentities/delete
        - Microsoft.Network/loadBalancers/delete
        - Microsoft.Network/networkInterfaces/delete
        - Microsoft.Network/networkSecurityGroups/delete
        - Microsoft.Network/privateDnsZones/read
        - Microsoft.Network/privateDnsZones/delete
        - Microsoft.Network/privateDnsZones/A/read
        - Microsoft.Network/privateDnsZones/virtualNetworkLinks/delete
        - Microsoft.Network/publicIPAddresses/delete
        - Microsoft.Resources/subscriptions/resourceGroups/delete
        - Microsoft.Storage/storageAccounts/delete
        - Microsoft.Storage/storageAccounts/listKeys/action
      scope: *cluster
    - reason: Delete the virtual network
      unless: [existing-vnet]
      actions: [Microsoft.Network/virtualNetworks/delete]
      scope: *network
    - reason: Remove the role of the machines' identity
      when: [new-identity]
      actions: [Microsoft.Authorization/roleAssignments/delete]
      scope: *cluster
      context:
        "@Resource[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": b24988ac-6180-42a0-ab88-20f7382dd24c
    - reason: Remove the cluster's public names
      unless: [private-cluster]
      actions:
        - Microsoft.Network/dnsZones/read
        - Microsoft.Network/dnsZones/A/read
        - Microsoft.Network/dnsZones/A/delete
        - Microsoft.Network/dnsZones/CNAME/read
        - Microsoft.Network/dnsZones/CNAME/delete
      scope: *dns
