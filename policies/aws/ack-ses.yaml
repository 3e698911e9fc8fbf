schema: iamready.workload/v1
name: ack-ses
cloud: aws
about: The ACK controller for SES
sources:
  controller: https://github.com/aws-controllers-k8s/ses-controller/tree/abf62da7e69af7fe2e9074dd33afd415b8d66306/pkg
source: controller
documents:
  chart/ses-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ses-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ses-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ses.services.k8s.aws/ConfigurationSet:
        fields_unseen: true
        needs:
          - reason: Read the configuration set on every reconcile
            actions: [ses:DescribeConfigurationSet]
          - reason: Create the configuration set
            actions: [ses:CreateConfigurationSet]
            resources: &configuration-set ["arn:${partition}:ses:${region}:${account}:configuration-set/${spec.name}"]
            phases: [create]
          - reason: Delete the configuration set
            actions: [ses:DeleteConfigurationSet]
            resources: *configuration-set
            phases: [delete]
