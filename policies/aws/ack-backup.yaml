schema: iamready.workload/v1
name: ack-backup
cloud: aws
about: The ACK controller for AWS Backup
sources:
  controller: https://github.com/aws-controllers-k8s/backup-controller/tree/cf106d99d0597645901714ac8ce68456d85f737d/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  managed-policy: https://pypi.org/project/moto/5.2.7/
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used Backup yet and lacks the service-linked role
documents:
  chart/backup-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-backup-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=backup-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      backup.services.k8s.aws/BackupVault:
        requests: [{ actions: [backup:CreateBackupVault], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the vault on every reconcile
            actions: [backup:DescribeBackupVault, backup:ListTags]
            resources: &backup-vault ["arn:${partition}:backup:${region}:${account}:backup-vault:${spec.name}"]
          - reason: Create the vault
            actions: [backup:CreateBackupVault]
            resources: *backup-vault
            phases: [create]
          - reason: Tag the new vault; the controller always adds tags of its own
            actions: [backup:TagResource]
            resources: *backup-vault
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the vault's tags up to date
            actions: [backup:TagResource, backup:UntagResource]
            resources: *backup-vault
            phases: [update]
          - reason: Delete the vault
            actions: [backup:DeleteBackupVault]
            resources: *backup-vault
            phases: [delete]
          - reason: Let Backup set up the vault's storage
            actions: [backup-storage:MountCapsule]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the vault with your key
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            unless_field: ["spec.encryptionKeyARN=*alias/*"]
            actions: [kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the vault with your key, named by an alias
            if_field: ["spec.encryptionKeyARN=*alias/*"]
            unless_field: ["spec.encryptionKeyARN=*alias/aws/*"]
            actions: [kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let Backup go on using your key
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            unless_field: ["spec.encryptionKeyARN=*alias/*"]
            actions: [kms:CreateGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            context:
              kms:ViaService: "backup.${region}.amazonaws.com"
              kms:GrantIsForAWSResource: "true"
              kms:EncryptionContextKeys: ["aws:backup:backup-vault"]
            phases: [create]
            source: managed-policy
            inferred: true
          - reason: Let Backup go on using your key, named by an alias
            if_field: ["spec.encryptionKeyARN=*alias/*"]
            unless_field: ["spec.encryptionKeyARN=*alias/aws/*"]
            actions: [kms:CreateGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context:
              kms:ViaService: "backup.${region}.amazonaws.com"
              kms:GrantIsForAWSResource: "true"
              kms:EncryptionContextKeys: ["aws:backup:backup-vault"]
            phases: [create]
            source: managed-policy
            inferred: true

      backup.services.k8s.aws/BackupPlan:
        requests: [{ actions: [backup:CreateBackupPlan], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the plan on every reconcile
            actions: [backup:GetBackupPlan, backup:ListTags]
            resources: &backup-plan ["arn:${partition}:backup:${region}:${account}:backup-plan:*"]
          - reason: Create the plan
            actions: [backup:CreateBackupPlan]
            resources: *backup-plan
            phases: [create]
          - reason: Tag the new plan; the controller always adds tags of its own
            actions: [backup:TagResource]
            resources: *backup-plan
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the plan's tags up to date
            actions: [backup:TagResource, backup:UntagResource]
            resources: *backup-plan
            phases: [update]
          - reason: Change the plan
            actions: [backup:UpdateBackupPlan]
            resources: *backup-plan
            phases: [update]
          - reason: Delete the plan
            actions: [backup:DeleteBackupPlan]
            resources: *backup-plan
            phases: [delete]
          - reason: Give Backup the role that scans for malware
            if_field: [spec.scanSettings.scannerRoleARN, spec.scanSettings.scannerRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.scanSettings.scannerRoleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true

      backup.services.k8s.aws/BackupSelection:
        fields_unseen: true
        needs:
          - reason: Read the selection on every reconcile
            actions: [backup:GetBackupSelection]
            resources: &parent-plan
              - "arn:${partition}:backup:${region}:${account}:backup-plan:${spec.backupPlanID}"
          - reason: Create the selection
            actions: [backup:CreateBackupSelection]
            resources: *parent-plan
            phases: [create]
          - reason: Delete the selection
            actions: [backup:DeleteBackupSelection]
            resources: *parent-plan
            phases: [delete]
          - reason: Give Backup the role that takes the backups
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.iamRoleARN}"]
            context: { iam:PassedToService: backup.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses Backup
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/backup.amazonaws.com/AWSServiceRoleForBackup"
            context: { iam:AWSServiceName: backup.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
