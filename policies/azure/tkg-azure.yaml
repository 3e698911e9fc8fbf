# Tanzu's guide asks for Owner, but its cluster templates give machines no identity, so nothing assigns a role.
schema: iamready.workload/v1
name: tkg-azure
cloud: azure
about: Tanzu Kubernetes Grid on Azure
sources:
  client: https://github.com/vmware-tanzu/tanzu-framework/blob/v0.28.3/tkg/azure/client.go
  guide: https://github.com/vmware-tanzu/community-edition/blob/fe3d3e73fac7/docs/site/content/docs/edge/azure-mgmt.md
features:
  ui: { about: "The installer's web pages (--ui) list your groups, networks and regions" }
  accept-terms: { about: The same principal accepts the terms of Tanzu's marketplace image }
documents:
  tkg-config:
    select:
      - { if_field: [INFRASTRUCTURE_PROVIDER=azure, "INFRASTRUCTURE_PROVIDER=azure:*"] }
      - { if_field: [AZURE_SUBSCRIPTION_ID], unless_field: [INFRASTRUCTURE_PROVIDER, AWS_REGION] }
    id: CLUSTER_NAME
    switches: { private-cluster: AZURE_ENABLE_PRIVATE_CLUSTER }
    variables:
      subscription: { from: AZURE_SUBSCRIPTION_ID }
      resource-group: { from: AZURE_RESOURCE_GROUP, or: CLUSTER_NAME }
      vnet-resource-group: { from: AZURE_VNET_RESOURCE_GROUP }
    context:
      "@Request[location]": { from: AZURE_LOCATION }
    unseen:
      AZURE_IDENTITY_NAME: the identity that AZURE_IDENTITY_NAME refers to
    assumed:
      # The installer creates a named network too, if it is not there.
      AZURE_VNET_NAME: The installer creates AZURE_VNET_NAME, unless you pass --with existing-vnet
  # The variables are those of the class in tanzu-framework's providers/infrastructure-azure.
  cluster.x-k8s.io/Cluster:
    select: [{ if_field: [spec.topology.class=tkg-azure-default*] }]
    switches: { private-cluster: related.variables.privateCluster.enabled }
    variables:
      subscription: { from: related.variables.subscriptionID }
      resource-group: { from: related.variables.resourceGroup, or: metadata.name }
      vnet-resource-group: { from: related.variables.network.vnet.resourceGroup }
    unseen:
      related.variables.identityRef.name: the identity that the variable identityRef refers to
    assumed:
      related.variables.network.vnet.name: The controllers create the network that the cluster names, unless you pass --with existing-vnet
unseen: [whether the marketplace image's terms have been accepted, quotas]
identities:
  caller:
    about: The service principal in AZURE_CLIENT_ID, which the installer, Cluster API and Kubernetes all sign in as
    principal: self
    needs:
      - use: capz-cluster
        with: [vm-extensions]
        without:
          [nat-gateway, peering, private-endpoints, bastion, machine-pools, system-assigned-identity,
           user-assigned-identity, disk-encryption]
        vars: { peer-vnet: "", vm-identity: "", vm-role: "", vm-role-scope: "", disk-encryption-set: "" }
      - use: cloud-provider-azure
      - reason: List the choices in the installer's pages
        when: [ui]
        actions:
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Resources/subscriptions/locations/read
          - Microsoft.Network/virtualNetworks/read
        phases: [create]
        source: client
      - reason: Accept the terms of the machine image
        when: [accept-terms]
        actions:
          - Microsoft.MarketplaceOrdering/offertypes/publishers/offers/plans/agreements/read
          - Microsoft.MarketplaceOrdering/offertypes/publishers/offers/plans/agreements/write
        phases: [create]
        source: guide
        inferred: true
