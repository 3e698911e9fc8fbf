schema: iamready.workload/v1
name: ack-ssm
cloud: aws
about: The ACK controller for Systems Manager
sources:
  controller: https://github.com/aws-controllers-k8s/ssm-controller/tree/36dcc64bdb8e36c5ea7f0c5cefce69c243045fd1/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  keys: https://github.com/awsdocs/aws-kms-developer-guide/blob/38281913dc98580974493b2f5194abcd5125d1e0/doc_source/services-parameter-store.md
  images: https://github.com/awsdocs/aws-systems-manager-user-guide/blob/dd495cca5833730e93837f1b3b66e8290a9bde2f/doc_source/parameter-store-ec2-aliases.md
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
documents:
  chart/ssm-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ssm-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the account's default parameter tier, which is taken to be Standard
  - the roles that a document's content names, and the S3 objects that it attaches
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ssm-chart

sets:
  parameter:
    - reason: Read the parameter on every reconcile
      actions: [ssm:GetParameter]
      resources: &parameter ["arn:${partition}:ssm:${region}:${account}:parameter/${spec.name}"]
    - reason: Create the parameter
      actions: [ssm:PutParameter]
      resources: *parameter
      phases: [create]
    - reason: Tag the new parameter
      if_field: [spec.tags]
      actions: [ssm:AddTagsToResource]
      resources: *parameter
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the parameter
      actions: [ssm:PutParameter]
      resources: *parameter
      phases: [update]
    - reason: Delete the parameter
      actions: [ssm:DeleteParameter]
      resources: *parameter
      phases: [delete]
  parameter-in-path:
    - reason: Read the parameter on every reconcile
      actions: [ssm:GetParameter]
      resources: &parameter-in-path ["arn:${partition}:ssm:${region}:${account}:parameter${spec.name|/*}"]
    - reason: Create the parameter
      actions: [ssm:PutParameter]
      resources: *parameter-in-path
      phases: [create]
    - reason: Tag the new parameter
      if_field: [spec.tags]
      actions: [ssm:AddTagsToResource]
      resources: *parameter-in-path
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the parameter
      actions: [ssm:PutParameter]
      resources: *parameter-in-path
      phases: [update]
    - reason: Delete the parameter
      actions: [ssm:DeleteParameter]
      resources: *parameter-in-path
      phases: [delete]
  key:
    - reason: Decrypt the value on every reconcile with your key
      actions: [kms:Decrypt]
      resources: &key ["arn:${partition}:kms:${region}:${account}:key/${spec.keyID}"]
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      source: keys
    - reason: Encrypt a standard parameter with your key
      unless_field: ["spec.tier=Advanced"]
      actions: [kms:Encrypt]
      resources: *key
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      phases: [create, update]
      source: keys
    - reason: Encrypt an advanced parameter with your key
      if_field: [spec.tier, spec.policies]
      unless_field: ["spec.tier=Standard"]
      actions: [kms:GenerateDataKey]
      resources: *key
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      phases: [create, update]
      source: keys
  aliased-key:
    - reason: Decrypt the value on every reconcile with your key, named by an alias
      actions: [kms:Decrypt]
      resources: &aliased-key ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      source: keys
    - reason: Encrypt a standard parameter with your key, named by an alias
      unless_field: ["spec.tier=Advanced"]
      actions: [kms:Encrypt]
      resources: *aliased-key
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      phases: [create, update]
      source: keys
    - reason: Encrypt an advanced parameter with your key, named by an alias
      if_field: [spec.tier, spec.policies]
      unless_field: ["spec.tier=Standard"]
      actions: [kms:GenerateDataKey]
      resources: *aliased-key
      context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
      phases: [create, update]
      source: keys

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ssm.services.k8s.aws/Parameter:
        requests: [{ actions: [ssm:PutParameter], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - use: parameter
            unless_field: ["spec.name=/*"]
          # A name's leading slash is not doubled in the ARN.
          - use: parameter-in-path
            if_field: ["spec.name=/*"]
          - use: key
            if_field: [spec.keyID, spec.keyRef]
            unless_field: ["spec.keyID=*alias/*"]
          - use: aliased-key
            if_field: ["spec.keyID=*alias/*"]
            unless_field: ["spec.keyID=*alias/aws/*"]
          - reason: Let Systems Manager check that the AMI exists
            if_field: ["spec.dataType=aws:ec2:image"]
            actions: [ec2:DescribeImages]
            phases: [create, update]
            source: images

      ssm.services.k8s.aws/Document:
        requests: [{ actions: [ssm:CreateDocument], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the document on every reconcile
            actions: [ssm:DescribeDocument]
            resources: &document ["arn:${partition}:ssm:${region}:${account}:document/${spec.name}"]
          - reason: Create the document
            actions: [ssm:CreateDocument]
            resources: *document
            phases: [create]
          - reason: Tag the new document; the controller always adds tags of its own
            actions: [ssm:AddTagsToResource]
            resources: *document
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the document
            actions: [ssm:UpdateDocument]
            resources: *document
            phases: [update]
          - reason: Delete the document
            actions: [ssm:DeleteDocument]
            resources: *document
            phases: [delete]

      ssm.services.k8s.aws/PatchBaseline:
        requests: [{ actions: [ssm:CreatePatchBaseline], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the patch baseline on every reconcile
            actions: [ssm:GetPatchBaseline, ssm:ListTagsForResource]
            resources: &patchbaseline ["arn:${partition}:ssm:${region}:${account}:patchbaseline/*"]
          - reason: Create the patch baseline
            actions: [ssm:CreatePatchBaseline]
            phases: [create]
          - reason: Tag the new patch baseline; the controller always adds tags of its own
            actions: [ssm:AddTagsToResource]
            resources: *patchbaseline
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the patch baseline's tags up to date
            actions: [ssm:AddTagsToResource, ssm:RemoveTagsFromResource]
            resources: *patchbaseline
            phases: [update]
          - reason: Change the patch baseline
            actions: [ssm:UpdatePatchBaseline]
            resources: *patchbaseline
            phases: [update]
          - reason: Delete the patch baseline
            actions: [ssm:DeletePatchBaseline]
            resources: *patchbaseline
            phases: [delete]

      ssm.services.k8s.aws/ResourceDataSync:
        fields_unseen: true
        needs:
          - reason: Read the data sync on every reconcile
            actions: [ssm:ListResourceDataSync]
          - reason: Create the data sync
            actions: [ssm:CreateResourceDataSync]
            resources: &resource-data-sync
              - "arn:${partition}:ssm:${region}:${account}:resource-data-sync/${spec.syncName}"
            phases: [create]
          - reason: Change the data sync
            actions: [ssm:UpdateResourceDataSync]
            resources: *resource-data-sync
            phases: [update]
          - reason: Delete the data sync
            actions: [ssm:DeleteResourceDataSync]
            resources: *resource-data-sync
            phases: [delete]
