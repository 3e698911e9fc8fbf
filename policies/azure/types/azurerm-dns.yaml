schema: iamready.needs/v1
name: azurerm-dns
cloud: azure
about: What Terraform's public and private DNS resources need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: provider

types:
  azurerm_dns_zone:
    arm_type: Microsoft.Network/dnsZones
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.name}"]
    needs:
      - reason: Read the zone's SOA record, as every read does
        actions: [Microsoft.Network/dnsZones/SOA/read]
      - reason: Set the zone's SOA record
        if_field: [values.soa_record]
        actions: [Microsoft.Network/dnsZones/SOA/write]
        phases: [create]
        inferred: true
      - reason: Change the zone's SOA record
        if_field: [changed.soa_record]
        actions: [Microsoft.Network/dnsZones/SOA/write]
        phases: [update]
        possible: true
        inferred: true

  azurerm_dns_a_record:
    arm_type: Microsoft.Network/dnsZones/A
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/A/${values.name}"]

  azurerm_dns_aaaa_record:
    arm_type: Microsoft.Network/dnsZones/AAAA
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/AAAA/${values.name}"]

  azurerm_dns_caa_record:
    arm_type: Microsoft.Network/dnsZones/CAA
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/CAA/${values.name}"]

  azurerm_dns_cname_record:
    arm_type: Microsoft.Network/dnsZones/CNAME
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/CNAME/${values.name}"]

  azurerm_dns_mx_record:
    arm_type: Microsoft.Network/dnsZones/MX
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/MX/${values.name}"]

  azurerm_dns_ns_record:
    arm_type: Microsoft.Network/dnsZones/NS
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/NS/${values.name}"]

  azurerm_dns_srv_record:
    arm_type: Microsoft.Network/dnsZones/SRV
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/SRV/${values.name}"]

  azurerm_dns_txt_record:
    arm_type: Microsoft.Network/dnsZones/TXT
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.zone_name}/TXT/${values.name}"]

  azurerm_private_dns_zone:
    arm_type: Microsoft.Network/privateDnsZones
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.name}"]
    needs:
      - reason: Read the zone's SOA record, as every read does
        actions: [Microsoft.Network/privateDnsZones/SOA/read]
      - reason: Set the zone's SOA record
        if_field: [values.soa_record]
        actions: [Microsoft.Network/privateDnsZones/SOA/write]
        phases: [create]
        inferred: true
      - reason: Change the zone's SOA record
        if_field: [changed.soa_record]
        actions: [Microsoft.Network/privateDnsZones/SOA/write]
        phases: [update]
        possible: true
        inferred: true

  azurerm_private_dns_a_record:
    arm_type: Microsoft.Network/privateDnsZones/A
    resources: ["${values.private_dns_zone_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.zone_name}}/A/${values.name}"]

  azurerm_private_dns_aaaa_record:
    arm_type: Microsoft.Network/privateDnsZones/AAAA
    resources: ["${values.private_dns_zone_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.zone_name}}/AAAA/${values.name}"]

  azurerm_private_dns_cname_record:
    arm_type: Microsoft.Network/privateDnsZones/CNAME
    resources: ["${values.private_dns_zone_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.zone_name}}/CNAME/${values.name}"]

  azurerm_private_dns_txt_record:
    arm_type: Microsoft.Network/privateDnsZones/TXT
    resources: ["${values.private_dns_zone_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.zone_name}}/TXT/${values.name}"]

  azurerm_private_dns_zone_virtual_network_link:
    arm_type: Microsoft.Network/privateDnsZones/virtualNetworkLinks
    resources: ["${values.private_dns_zone_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.private_dns_zone_name}}/virtualNetworkLinks/${values.name}"]
    needs:
      - reason: Link the virtual network
        if_field: [values.virtual_network_id]
        actions: [Microsoft.Network/virtualNetworks/join/action]
        scope: "${values.virtual_network_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_private_dns_resolver:
    arm_type: Microsoft.Network/dnsResolvers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsResolvers/${values.name}"]
    needs:
      - reason: Link the virtual network
        if_field: [values.virtual_network_id]
        actions: [Microsoft.Network/virtualNetworks/join/action]
        scope: "${values.virtual_network_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_private_dns_resolver_inbound_endpoint:
    arm_type: Microsoft.Network/dnsResolvers/inboundEndpoints
    resources: ["${values.private_dns_resolver_id}/inboundEndpoints/${values.name}"]
    needs:
      - reason: Join the subnet
        if_field: [values.ip_configurations.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.ip_configurations.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true
