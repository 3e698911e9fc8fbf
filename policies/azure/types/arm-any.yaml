schema: iamready.needs/v1
name: arm-any
cloud: azure
about: What any resource in a template may need for the resources that its body names
sources:
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: roles

# Resource Manager checks most such links, but not all. A type's own need for the same operation takes the place of these.
types:
  "*/*":
    needs:
      - reason: Join the subnet
        if_field: [self.links.subnets]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${self.links.subnets}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Use the public address
        if_field: [self.links.publicipaddresses]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${self.links.publicipaddresses}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Join the NAT pool
        if_field: [self.links.inboundnatpools]
        actions: [Microsoft.Network/loadBalancers/inboundNatPools/join/action]
        scope: "${self.links.inboundnatpools}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Join the Container Apps environment
        if_field: [self.links.managedenvironments]
        actions: [Microsoft.App/managedEnvironments/join/action]
        scope: "${self.links.managedenvironments}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Peer with the network
        if_field: [values.properties.remoteVirtualNetwork.id]
        actions: [Microsoft.Network/virtualNetworks/peer/action]
        scope: "${values.properties.remoteVirtualNetwork.id}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Take the machine's certificates from the vault
        if_field: [values.properties.osProfile.secrets.sourceVault.id]
        actions: [Microsoft.KeyVault/vaults/deploy/action]
        scope: "${values.properties.osProfile.secrets.sourceVault.id}"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Assign the managed identity
        if_field: [self.identities]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${self.identities}"
        phases: [create, update]
        possible: true
        inferred: true
