schema: iamready.workload/v1
name: external-dns-azure
cloud: azure
about: ExternalDNS, which keeps Azure DNS records for Services and Ingresses
sources:
  public: https://github.com/kubernetes-sigs/external-dns/blob/0464a3b8c06d9766ac6520c6093c9f7741748a92/provider/azure/azure.go
  private: https://github.com/kubernetes-sigs/external-dns/blob/0ce7433f86399716ecb56ff5d30963f3b7bdd026/provider/azure/azure_private_dns.go
source: public
variables:
  zone-subscription: { about: The subscription of the zones, default: "${subscription}" }
  zone-resource-group: { about: The resource group of the zones }
  zone-name: { about: "A zone's name, such as example.com" }
  zone:
    about: A public zone's resource id
    default: /subscriptions/${zone-subscription}/resourceGroups/${zone-resource-group}/providers/Microsoft.Network/dnsZones/${zone-name}
  private-zone:
    about: A private zone's resource id
    default: /subscriptions/${zone-subscription}/resourceGroups/${zone-resource-group}/providers/Microsoft.Network/privateDnsZones/${zone-name}
features:
  delete-records: { about: "Records go when their Service or Ingress does, as with --policy=sync", default: true }
  private-zone: { about: The provider is azure-private-dns }
documents:
  # The project's own chart and Bitnami's have one name, and differ in some values.
  chart/external-dns:
    # Older charts take a name here, and newer ones a map.
    select: [{ if_field: [values.provider=azure*] }, { each: values.provider, if_field: [name=azure*] }]
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
    principals:
      controller:
        - { from: values.azure.aadClientId, or: values.azure.userAssignedIdentityID, as: client/$0, unless_field: &annotated [values.serviceAccount.annotations.azure.workload.identity/client-id] }
        - { from: &config values.secretConfiguration.data.azure.json, match: '(?s).*"(?:aadClientId|userAssignedIdentityID)"\s*:\s*"([^"]+)".*|\s*\{\s*".*', as: "client/${1}", unless_field: *annotated }
    features:
      delete-records: [{ if_field: [values.policy=sync] }]
      private-zone: [{ if_field: [values.provider=azure-private-dns] }, { each: values.provider, if_field: [name=azure-private-dns] }]
    variables:
      # A flag beats azure.json. `extraArgs` is a list or a map. Another flag or key gives nothing, even with a placeholder.
      zone-subscription:
        - { from: values.extraArgs, match: "--azure-subscription-id=(.+)|--.*", as: "${1}", unless_field: &is-map [values.extraArgs.*] }
        - { from: values.extraArgs.azure-subscription-id, if_field: *is-map }
        - { from: values.azure.subscriptionId }
        - { from: *config, match: '(?s).*"subscriptionId"\s*:\s*"([^"]+)".*|\s*\{\s*".*', as: "${1}" }
      zone-resource-group:
        - { from: values.extraArgs, match: "--azure-resource-group=(.+)|--.*", as: "${1}", unless_field: *is-map }
        - { from: values.extraArgs.azure-resource-group, if_field: *is-map }
        - { from: values.azure.resourceGroup }
        - { from: *config, match: '(?s).*"resourceGroup"\s*:\s*"([^"]+)".*|\s*\{\s*".*', as: "${1}" }
      zone-name: { from: values.domainFilters, match: '\.?(.*?)\.?', as: "${1}" }
      zone: { from: values.zoneIdFilters, match: "(?i)/subscriptions/.*/dnsZones/.*" }
      private-zone: { from: values.zoneIdFilters, match: "(?i)/subscriptions/.*/privateDnsZones/.*" }
    assumed:
      values.domainFilters: Each of ExternalDNS's domain filters is the name of a zone; if not, pass --var zone-name=NAME
unseen:
  - Reader on the zones' resource group, which ExternalDNS's tutorial also asks for
  - records of other types than A, CNAME and TXT
identities:
  controller:
    about: The identity of ExternalDNS's service account, or the one in its azure.json
    runs_on: pod
    needs:
      # It lists the resource group's zones, and is taken to be shown those that it may read.
      - reason: Find the zones and their records
        unless: [private-zone]
        actions: [Microsoft.Network/dnsZones/read, Microsoft.Network/dnsZones/all/read]
        scope: ${zone}
        inferred: true
      - reason: Create and change records
        unless: [private-zone]
        actions: [Microsoft.Network/dnsZones/A/write, Microsoft.Network/dnsZones/CNAME/write, Microsoft.Network/dnsZones/TXT/write]
        scope: ${zone}
        phases: [create, update]
      - reason: Delete records that nothing asks for any more
        when: [delete-records]
        unless: [private-zone]
        actions: [Microsoft.Network/dnsZones/A/delete, Microsoft.Network/dnsZones/CNAME/delete, Microsoft.Network/dnsZones/TXT/delete]
        scope: ${zone}
        phases: [update, delete]

      - reason: Find the private zones and their records
        when: [private-zone]
        actions: [Microsoft.Network/privateDnsZones/read, Microsoft.Network/privateDnsZones/ALL/read]
        scope: ${private-zone}
        source: private
        inferred: true
      - reason: Create and change private records
        when: [private-zone]
        actions: [Microsoft.Network/privateDnsZones/A/write, Microsoft.Network/privateDnsZones/CNAME/write, Microsoft.Network/privateDnsZones/TXT/write]
        scope: ${private-zone}
        phases: [create, update]
        source: private
      - reason: Delete private records that nothing asks for any more
        when: [private-zone, delete-records]
        actions: [Microsoft.Network/privateDnsZones/A/delete, Microsoft.Network/privateDnsZones/CNAME/delete, Microsoft.Network/privateDnsZones/TXT/delete]
        scope: ${private-zone}
        phases: [update, delete]
        source: private
