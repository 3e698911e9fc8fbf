# The actions are named after CQL statements, and a Get call is a Select on the system tables.
schema: iamready.workload/v1
name: ack-keyspaces
cloud: aws
about: The ACK controller for Keyspaces
sources:
  controller: https://github.com/aws-controllers-k8s/keyspaces-controller/tree/2e2e2dfcee0ab38ce2940573e5b934dc5d59cd12/pkg
  api: https://github.com/boto/botocore
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://docs.aws.amazon.com/keyspaces/latest/devguide/security_iam_service-with-iam.html
source: controller
features:
  first-use:
    about: The account has not used multi-region keyspaces yet and lacks the service-linked role
  multi-region:
    about: Tables are in keyspaces that span regions
documents:
  chart/keyspaces-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-keyspaces-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for multi-region keyspaces exists (--with first-use checks the right to create it)
  - whether a table's keyspace spans regions (--with multi-region checks what that takes)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=keyspaces-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      keyspaces.services.k8s.aws/Keyspace:
        requests: [{ actions: [cassandra:Create], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the keyspace on every reconcile
            actions: [cassandra:Select]
            resources: &system-tables ["arn:${partition}:cassandra:${region}:${account}:/keyspace/system*/table/*"]
            source: guide
          - reason: Create the keyspace
            actions: [cassandra:Create]
            resources: &keyspace ["arn:${partition}:cassandra:${region}:${account}:/keyspace/${spec.keyspaceName}/"]
            phases: [create]
          - reason: Tag the new keyspace; the controller always adds tags of its own
            actions: [cassandra:TagResource]
            resources: *keyspace
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the keyspace
            actions: [cassandra:Alter]
            resources: *keyspace
            phases: [update]
          - reason: Delete the keyspace
            actions: [cassandra:Drop]
            resources: *keyspace
            phases: [delete]
          - reason: Read the keyspace in its other regions
            if_field: [spec.replicationSpecification.replicationStrategy=MULTI_REGION]
            actions: [cassandra:SelectMultiRegionResource]
            resources: *system-tables
            source: handlers
            inferred: true
          - reason: Create and tag the keyspace in its other regions
            if_field: [spec.replicationSpecification.replicationStrategy=MULTI_REGION]
            actions: [cassandra:CreateMultiRegionResource, cassandra:TagMultiRegionResource]
            resources: *keyspace
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the keyspace in its other regions
            if_field: [spec.replicationSpecification.replicationStrategy=MULTI_REGION]
            actions: [cassandra:DropMultiRegionResource]
            resources: *keyspace
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Add a region to the keyspace and its tables
            if_field: [spec.replicationSpecification.replicationStrategy=MULTI_REGION]
            actions:
              - cassandra:Alter
              - cassandra:AlterMultiRegionResource
              - cassandra:Create
              - cassandra:CreateMultiRegionResource
              - cassandra:Modify
              - cassandra:ModifyMultiRegionResource
              - cassandra:Select
              - cassandra:SelectMultiRegionResource
            resources:
              - "arn:${partition}:cassandra:${region}:${account}:/keyspace/${spec.keyspaceName}/"
              - "arn:${partition}:cassandra:${region}:${account}:/keyspace/${spec.keyspaceName}/table/*"
            phases: [update]
            source: api
          - reason: Create the service-linked role, the first time this account uses multi-region keyspaces
            when: [first-use]
            if_field: [spec.replicationSpecification.replicationStrategy=MULTI_REGION]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/replication.cassandra.amazonaws.com/AWSServiceRoleForKeyspacesReplication"
            context: { iam:AWSServiceName: replication.cassandra.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      keyspaces.services.k8s.aws/Table:
        requests: [{ actions: [cassandra:Create], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the table on every reconcile
            actions: [cassandra:Select]
            resources: *system-tables
            source: guide
          - reason: Create the table
            actions: [cassandra:Create]
            resources: &table
              - "arn:${partition}:cassandra:${region}:${account}:/keyspace/${spec.keyspaceName}/table/${spec.tableName}"
            phases: [create]
          - reason: Tag the new table; the controller always adds tags of its own
            actions: [cassandra:TagResource]
            resources: *table
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the table
            actions: [cassandra:Alter]
            resources: *table
            phases: [update]
          - reason: Delete the table
            actions: [cassandra:Drop]
            resources: *table
            phases: [delete]
          - reason: Encrypt the table with your key
            if_field: [spec.encryptionSpecification.kmsKeyIdentifier, spec.encryptionSpecification.kmsKeyIdentifierRef]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionSpecification.kmsKeyIdentifier}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Read the table in its other regions
            when: [multi-region]
            actions: [cassandra:SelectMultiRegionResource]
            resources: *system-tables
            source: handlers
            inferred: true
          - reason: Create and tag the table in its other regions
            when: [multi-region]
            actions: [cassandra:CreateMultiRegionResource, cassandra:TagMultiRegionResource]
            resources: *table
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the table in its other regions
            when: [multi-region]
            actions: [cassandra:DropMultiRegionResource]
            resources: *table
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Change the table in its other regions
            when: [multi-region]
            actions: [cassandra:AlterMultiRegionResource]
            resources: *table
            phases: [update]
            source: handlers
            inferred: true
