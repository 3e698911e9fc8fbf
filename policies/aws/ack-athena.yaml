schema: iamready.workload/v1
name: ack-athena
cloud: aws
about: The ACK controller for Athena
sources:
  controller: https://github.com/aws-controllers-k8s/athena-controller/tree/fde27d8f7b60ade755387e45bfcc6d5e937e9cf8/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
documents:
  chart/athena-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-athena-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the rest of what a FEDERATED catalog's stack creates and deletes with the controller's rights, such as its role
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=athena-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      athena.services.k8s.aws/WorkGroup:
        requests: [{ actions: [athena:CreateWorkGroup], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the workgroup on every reconcile
            actions: [athena:GetWorkGroup, athena:ListTagsForResource]
            resources: &work-group ["arn:${partition}:athena:${region}:${account}:workgroup/${spec.name}"]
          - reason: Create the workgroup
            actions: [athena:CreateWorkGroup]
            resources: *work-group
            phases: [create]
          - reason: Tag the new workgroup; the controller always adds tags of its own
            actions: [athena:TagResource]
            resources: *work-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the workgroup's tags up to date
            actions: [athena:TagResource, athena:UntagResource]
            resources: *work-group
            phases: [update]
          - reason: Change the workgroup
            actions: [athena:UpdateWorkGroup]
            resources: *work-group
            phases: [update]
          - reason: Delete the workgroup
            actions: [athena:DeleteWorkGroup]
            resources: *work-group
            phases: [delete]
          - reason: Give Athena the workgroup's role
            if_field: [spec.configuration.executionRole, spec.configuration.executionRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.configuration.executionRole}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt notebooks with your key
            if_field:
              - spec.configuration.customerContentEncryptionConfiguration.kmsKey
              - spec.configuration.customerContentEncryptionConfiguration.kmsKeyRef
            unless_field: ["spec.configuration.customerContentEncryptionConfiguration.kmsKey=*alias/*"]
            actions: [kms:Decrypt, kms:GenerateDataKey]
            resources:
              - "arn:${partition}:kms:${region}:${account}:key/${spec.configuration.customerContentEncryptionConfiguration.kmsKey}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt notebooks with your key, named by an alias
            if_field: ["spec.configuration.customerContentEncryptionConfiguration.kmsKey=*alias/*"]
            unless_field: ["spec.configuration.customerContentEncryptionConfiguration.kmsKey=*alias/aws/*"]
            actions: [kms:Decrypt, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: handlers
            inferred: true

      athena.services.k8s.aws/DataCatalog:
        requests: [{ actions: [athena:CreateDataCatalog], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the catalog on every reconcile
            actions: [athena:GetDataCatalog, athena:ListTagsForResource]
            resources: &data-catalog ["arn:${partition}:athena:${region}:${account}:datacatalog/${spec.name}"]
          - reason: Create the catalog
            actions: [athena:CreateDataCatalog]
            resources: *data-catalog
            phases: [create]
          - reason: Tag the new catalog; the controller always adds tags of its own
            actions: [athena:TagResource]
            resources: *data-catalog
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the catalog's tags up to date
            actions: [athena:TagResource, athena:UntagResource]
            resources: *data-catalog
            phases: [update]
          - reason: Change the catalog
            actions: [athena:UpdateDataCatalog]
            resources: *data-catalog
            phases: [update]
          - reason: Delete the catalog
            actions: [athena:DeleteDataCatalog]
            resources: *data-catalog
            phases: [delete]
          - reason: Let Athena create the connection and connector of a federated catalog
            if_field: [spec.type=FEDERATED]
            actions: [cloudformation:CreateStack, glue:CreateConnection, lambda:CreateFunction]
            resources:
              - "arn:${partition}:cloudformation:${region}:${account}:stack/athenafederatedcatalog*"
              - "arn:${partition}:glue:${region}:${account}:catalog"
              - "arn:${partition}:lambda:${region}:${account}:function:athenafederatedcatalog*"
            phases: [create]
            source: handlers
            inferred: true

      athena.services.k8s.aws/PreparedStatement:
        needs:
          - reason: Read the statement on every reconcile
            actions: [athena:GetPreparedStatement]
            resources: &parent-workgroup ["arn:${partition}:athena:${region}:${account}:workgroup/${spec.workGroup}"]
          - reason: Create the statement
            actions: [athena:CreatePreparedStatement]
            resources: *parent-workgroup
            phases: [create]
          - reason: Change the statement
            actions: [athena:UpdatePreparedStatement]
            resources: *parent-workgroup
            phases: [update]
          - reason: Delete the statement
            actions: [athena:DeletePreparedStatement]
            resources: *parent-workgroup
            phases: [delete]
