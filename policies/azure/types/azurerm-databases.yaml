schema: iamready.needs/v1
name: azurerm-databases
cloud: azure
about: What Terraform's PostgreSQL, MySQL, SQL, Redis and Cosmos DB resources need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: provider

sets:
  identities:
    - reason: Assign the managed identity
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Assign the managed identity again, if the update sends it
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [update]
      possible: true
      source: roles
      inferred: true
  private-server:
    - reason: Join the subnet
      if_field: [values.delegated_subnet_id]
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
      scope: "${values.delegated_subnet_id}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Keep records in the private DNS zone
      if_field: [values.private_dns_zone_id]
      actions: [Microsoft.Network/privateDnsZones/join/action]
      scope: "${values.private_dns_zone_id}"
      phases: [create]
      possible: true
      source: roles
      inferred: true

types:
  azurerm_postgresql_flexible_server:
    arm_type: Microsoft.DBforPostgreSQL/flexibleServers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforPostgreSQL/flexibleServers/${values.name}"]
    needs:
      - use: identities
      - use: private-server
      - reason: Restart the server after a failover
        if_field: [changed.zone, changed.high_availability]
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/restart/action]
        phases: [update]
        possible: true
        inferred: true

  azurerm_postgresql_flexible_server_database:
    arm_type: Microsoft.DBforPostgreSQL/flexibleServers/databases
    resources: ["${values.server_id}/databases/${values.name}"]

  azurerm_postgresql_flexible_server_firewall_rule:
    arm_type: Microsoft.DBforPostgreSQL/flexibleServers/firewallRules
    resources: ["${values.server_id}/firewallRules/${values.name}"]

  azurerm_postgresql_flexible_server_configuration:
    resources: ["${values.server_id}/configurations/${values.name}"]
    needs:
      - reason: Read the setting
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/configurations/read]
      - reason: Change the setting, or put back its default
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/configurations/write]
        phases: [create, update, delete]
      - reason: Read the server
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/read]
        scope: "${values.server_id}"
      - reason: Restart the server for a setting that needs it
        actions: [Microsoft.DBforPostgreSQL/flexibleServers/restart/action]
        scope: "${values.server_id}"
        phases: [create, update, delete]
        possible: true
        inferred: true

  azurerm_postgresql_flexible_server_active_directory_administrator:
    arm_type: Microsoft.DBforPostgreSQL/flexibleServers/administrators
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforPostgreSQL/flexibleServers/${values.server_name}/administrators/${values.object_id}"]

  azurerm_mysql_flexible_server:
    arm_type: Microsoft.DBforMySQL/flexibleServers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/${values.name}"]
    needs:
      - use: identities
      - use: private-server
      - reason: Fail over to the other zone
        if_field: [changed.zone]
        actions: [Microsoft.DBforMySQL/flexibleServers/failover/action]
        phases: [update]
        possible: true
        inferred: true

  azurerm_mysql_flexible_database:
    arm_type: Microsoft.DBforMySQL/flexibleServers/databases
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/${values.server_name}/databases/${values.name}"]

  azurerm_mysql_flexible_server_firewall_rule:
    arm_type: Microsoft.DBforMySQL/flexibleServers/firewallRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/${values.server_name}/firewallRules/${values.name}"]

  azurerm_mysql_flexible_server_configuration:
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/${values.server_name}/configurations/${values.name}"]
    needs:
      - reason: Read the setting
        actions: [Microsoft.DBforMySQL/flexibleServers/configurations/read]
      - reason: Change the setting, or put back its default
        actions: [Microsoft.DBforMySQL/flexibleServers/configurations/write]
        phases: [create, update, delete]

  azurerm_mssql_server:
    arm_type: Microsoft.Sql/servers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Sql/servers/${values.name}"]
    needs:
      - use: identities
      - reason: Read the server's settings and dropped databases, as every read does
        actions:
          - Microsoft.Sql/servers/connectionPolicies/read
          - Microsoft.Sql/servers/restorableDroppedDatabases/read
          - Microsoft.Sql/servers/sqlVulnerabilityAssessments/read
        inferred: true
      - reason: Set the connection policy and vulnerability assessment
        actions: [Microsoft.Sql/servers/connectionPolicies/write, Microsoft.Sql/servers/sqlVulnerabilityAssessments/write]
        phases: [create]
        inferred: true
      - reason: Change the connection policy or vulnerability assessment
        if_field: [changed.connection_policy, changed.express_vulnerability_assessment_enabled]
        actions: [Microsoft.Sql/servers/connectionPolicies/write, Microsoft.Sql/servers/sqlVulnerabilityAssessments/write]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the Entra ID administrator
        if_field: [changed.azuread_administrator]
        actions:
          - Microsoft.Sql/servers/administrators/read
          - Microsoft.Sql/servers/administrators/write
          - Microsoft.Sql/servers/administrators/delete
          - Microsoft.Sql/servers/azureADOnlyAuthentications/read
          - Microsoft.Sql/servers/azureADOnlyAuthentications/write
          - Microsoft.Sql/servers/azureADOnlyAuthentications/delete
        phases: [update]
        possible: true
        inferred: true

  azurerm_mssql_database:
    arm_type: Microsoft.Sql/servers/databases
    resources: ["${values.server_id}/databases/${values.name}"]
    needs:
      - use: identities
      - reason: Read the server
        actions: [Microsoft.Sql/servers/read]
        scope: "${values.server_id}"
        phases: [create, update]
      - reason: Read the database's security settings, as every read does
        actions:
          - Microsoft.Sql/servers/databases/securityAlertPolicies/read
          - Microsoft.Sql/servers/databases/transparentDataEncryption/read
        inferred: true
      - reason: Read the backup settings that this tier has
        actions:
          - Microsoft.Sql/servers/databases/backupLongTermRetentionPolicies/read
          - Microsoft.Sql/servers/databases/backupShortTermRetentionPolicies/read
          - Microsoft.Sql/servers/databases/geoBackupPolicies/read
        possible: true
        inferred: true
      - reason: Look for replicas
        actions: [Microsoft.Sql/servers/databases/replicationLinks/read]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Set the security and backup settings that this tier has
        actions:
          - Microsoft.Sql/servers/databases/securityAlertPolicies/write
          - Microsoft.Sql/servers/databases/transparentDataEncryption/write
          - Microsoft.Sql/servers/databases/backupLongTermRetentionPolicies/write
          - Microsoft.Sql/servers/databases/backupShortTermRetentionPolicies/write
          - Microsoft.Sql/servers/databases/geoBackupPolicies/write
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Read the elastic pool
        if_field: [values.elastic_pool_id]
        actions: [Microsoft.Sql/servers/elasticPools/read]
        scope: "${values.elastic_pool_id}"
        phases: [create, update]
        possible: true

  azurerm_mssql_firewall_rule:
    arm_type: Microsoft.Sql/servers/firewallRules
    resources: ["${values.server_id}/firewallRules/${values.name}"]

  azurerm_mssql_virtual_network_rule:
    arm_type: Microsoft.Sql/servers/virtualNetworkRules
    resources: ["${values.server_id}/virtualNetworkRules/${values.name}"]
    needs:
      - reason: Admit the subnet through its service endpoint
        if_field: [values.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.subnet_id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_redis_cache:
    arm_type: Microsoft.Cache/redis
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Cache/redis/${values.name}"]
    needs:
      - use: identities
      - reason: Join the subnet
        if_field: [values.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.subnet_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Fetch the cache's keys, as every read does
        actions: [Microsoft.Cache/redis/listKeys/action]
      - reason: Read the patch schedule; a refusal reads as none
        actions: [Microsoft.Cache/redis/patchSchedules/read]
        possible: true
        inferred: true
      - reason: Set the patch schedule
        if_field: [values.patch_schedule]
        actions: [Microsoft.Cache/redis/patchSchedules/write]
        phases: [create, update]
        inferred: true
      - reason: Clear the patch schedule
        unless_field: [values.patch_schedule]
        actions: [Microsoft.Cache/redis/patchSchedules/delete]
        phases: [update]
        possible: true

  azurerm_cosmosdb_account:
    arm_type: Microsoft.DocumentDB/databaseAccounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.name}"]
    needs:
      - use: identities
      - reason: See that the name is free
        actions: [Microsoft.DocumentDB/databaseAccountNames/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]
        possible: true
        inferred: true
      - reason: Fetch the account's keys, as every read does
        actions:
          - Microsoft.DocumentDB/databaseAccounts/listKeys/action
          - Microsoft.DocumentDB/databaseAccounts/readonlykeys/action
          - Microsoft.DocumentDB/databaseAccounts/listConnectionStrings/action
      - reason: Admit the subnet through its service endpoint
        if_field: [values.virtual_network_rule.id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.virtual_network_rule.id}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_cosmosdb_sql_database:
    arm_type: Microsoft.DocumentDB/databaseAccounts/sqlDatabases
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.account_name}/sqlDatabases/${values.name}"]
    needs:
      - reason: Read the account
        actions: [Microsoft.DocumentDB/databaseAccounts/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.account_name}"
      - reason: Read the throughput, unless the account is serverless
        actions: [Microsoft.DocumentDB/databaseAccounts/sqlDatabases/throughputSettings/read]
        possible: true
        inferred: true
      - reason: Change the throughput
        if_field: [changed.throughput, changed.autoscale_settings]
        actions: [Microsoft.DocumentDB/databaseAccounts/sqlDatabases/throughputSettings/write]
        phases: [update]
        inferred: true

  azurerm_cosmosdb_sql_container:
    arm_type: Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.account_name}/sqlDatabases/${values.database_name}/containers/${values.name}"]
    needs:
      - reason: Read the account
        actions: [Microsoft.DocumentDB/databaseAccounts/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.account_name}"
      - reason: Read the throughput, unless the account is serverless
        actions: [Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers/throughputSettings/read]
        possible: true
        inferred: true
      - reason: Change the throughput
        if_field: [changed.throughput, changed.autoscale_settings]
        actions: [Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers/throughputSettings/write]
        phases: [update]
        inferred: true

  azurerm_cosmosdb_sql_role_assignment:
    arm_type: Microsoft.DocumentDB/databaseAccounts/sqlRoleAssignments
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${values.account_name}"]
    borrowed: true
