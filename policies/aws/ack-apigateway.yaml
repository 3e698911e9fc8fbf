# API Gateway authorizes each call as its HTTP verb on its path.
schema: iamready.workload/v1
name: ack-apigateway
cloud: aws
about: The ACK controller for API Gateway's REST APIs
sources:
  controller: https://github.com/aws-controllers-k8s/apigateway-controller/tree/b3413d07459573a06269ebb0e74111945daf65f9/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  tag-on-create: https://github.com/mattclay/aws-terminator/pull/284
  vpc-link: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/grant-permissions-to-create-vpclink.md
  linked-role: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/using-service-linked-roles.md
source: controller
features:
  first-use:
    about: The account has not used API Gateway yet and lacks the service-linked role
documents:
  chart/apigateway-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-apigateway-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=apigateway-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      apigateway.services.k8s.aws/RestAPI:
        fields_unseen: true
        needs:
          - reason: Read the API on every reconcile
            actions: [apigateway:GET]
            resources: &rest-api ["arn:${partition}:apigateway:${region}::/restapis/*"]
          - reason: Create the API
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/restapis"]
            phases: [create]
          - reason: Tag the new API; the controller always adds tags of its own
            actions: [apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Frestapis%2F*"
            phases: [create]
            source: tag-on-create
          - reason: Keep the API's tags up to date
            actions: [apigateway:DELETE, apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Frestapis%2F*"
            phases: [update]
          - reason: Change the API
            actions: [apigateway:PATCH]
            resources: *rest-api
            phases: [update]
          - reason: Delete the API
            actions: [apigateway:DELETE]
            resources: *rest-api
            phases: [delete]
          - reason: Set the new API's resource policy
            if_field: [spec.policy]
            actions: [apigateway:UpdateRestApiPolicy]
            resources:
              - "arn:${partition}:apigateway:${region}::/restapis"
              - "arn:${partition}:apigateway:${region}::/restapis/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the API's resource policy
            if_field: [spec.policy]
            actions: [apigateway:UpdateRestApiPolicy]
            resources: *rest-api
            phases: [update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true

      apigateway.services.k8s.aws/Resource:
        needs:
          - reason: Read the resource on every reconcile
            actions: [apigateway:GET]
            resources: &resource ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/*"]
          - reason: Create the resource
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/${spec.parentID}"]
            phases: [create]
          - reason: Change the resource
            actions: [apigateway:PATCH]
            resources: *resource
            phases: [update]
          - reason: Delete the resource
            actions: [apigateway:DELETE]
            resources: *resource
            phases: [delete]

      apigateway.services.k8s.aws/Method:
        fields_unseen: true
        needs:
          - reason: Read the method on every reconcile
            actions: [apigateway:GET]
            resources: &method
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/${spec.resourceID}/methods/${spec.httpMethod}"
          - reason: Create the method
            actions: [apigateway:PUT]
            resources: *method
            phases: [create]
          - reason: Change the method
            actions: [apigateway:PATCH]
            resources: *method
            phases: [update]
          - reason: Delete the method
            actions: [apigateway:DELETE]
            resources: *method
            phases: [delete]

      apigateway.services.k8s.aws/APIMethodResponse:
        needs:
          - reason: Read the method response on every reconcile
            actions: [apigateway:GET]
            resources: &api-method-response
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/${spec.resourceID}/methods/${spec.httpMethod}/responses/${spec.statusCode}"
          - reason: Create the method response
            actions: [apigateway:PUT]
            resources: *api-method-response
            phases: [create]
          - reason: Change the method response
            actions: [apigateway:PATCH]
            resources: *api-method-response
            phases: [update]
          - reason: Delete the method response
            actions: [apigateway:DELETE]
            resources: *api-method-response
            phases: [delete]

      apigateway.services.k8s.aws/Integration:
        fields_unseen: true
        needs:
          - reason: Read the integration on every reconcile
            actions: [apigateway:GET]
            resources: &integration
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/${spec.resourceID}/methods/${spec.httpMethod}/integration"
          - reason: Create the integration
            actions: [apigateway:PUT]
            resources: *integration
            phases: [create]
          - reason: Change the integration
            actions: [apigateway:PATCH]
            resources: *integration
            phases: [update]
          - reason: Delete the integration
            actions: [apigateway:DELETE]
            resources: *integration
            phases: [delete]
          - reason: Give API Gateway the role that calls the backend
            if_field: [spec.credentials, spec.credentialsRef]
            unless_field: ["spec.credentials=*:user/*"]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.credentials}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      apigateway.services.k8s.aws/APIIntegrationResponse:
        needs:
          - reason: Read the integration response on every reconcile
            actions: [apigateway:GET]
            resources: &api-integration-response
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/resources/${spec.resourceID}/methods/${spec.httpMethod}/integration/responses/${spec.statusCode}"
          - reason: Create the integration response
            actions: [apigateway:PUT]
            resources: *api-integration-response
            phases: [create]
          - reason: Change the integration response
            actions: [apigateway:PATCH]
            resources: *api-integration-response
            phases: [update]
          - reason: Delete the integration response
            actions: [apigateway:DELETE]
            resources: *api-integration-response
            phases: [delete]

      apigateway.services.k8s.aws/Authorizer:
        fields_unseen: true
        needs:
          - reason: Read the authorizer on every reconcile
            actions: [apigateway:GET]
            resources: &authorizer ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/authorizers/*"]
          - reason: Create the authorizer
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/authorizers"]
            phases: [create]
          - reason: Change the authorizer
            actions: [apigateway:PATCH]
            resources: *authorizer
            phases: [update]
          - reason: Delete the authorizer
            actions: [apigateway:DELETE]
            resources: *authorizer
            phases: [delete]
          - reason: Give API Gateway the role that calls the authorizer
            if_field: [spec.authorizerCredentials, spec.authorizerCredentialsRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.authorizerCredentials}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      apigateway.services.k8s.aws/Deployment:
        fields_unseen: true
        needs:
          - reason: Read the deployment on every reconcile
            actions: [apigateway:GET]
            resources: &deployment ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/deployments/*"]
          - reason: Create the deployment
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/deployments"]
            phases: [create]
          - reason: Change the deployment
            actions: [apigateway:PATCH]
            resources: *deployment
            phases: [update]
          - reason: Delete the deployment
            actions: [apigateway:DELETE]
            resources: *deployment
            phases: [delete]

      apigateway.services.k8s.aws/Stage:
        fields_unseen: true
        needs:
          - reason: Read the stage on every reconcile
            actions: [apigateway:GET]
            resources: &stage
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/stages/${spec.stageName}"
          - reason: Create the stage
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/restapis/${spec.restAPIID}/stages"]
            phases: [create]
          - reason: Tag the new stage; the controller always adds tags of its own
            actions: [apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Frestapis%2F${spec.restAPIID}%2Fstages%2F${spec.stageName}"
            phases: [create]
            source: tag-on-create
            inferred: true
          - reason: Keep the stage's tags up to date
            actions: [apigateway:DELETE, apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Frestapis%2F${spec.restAPIID}%2Fstages%2F${spec.stageName}"
            phases: [update]
          - reason: Change the stage
            actions: [apigateway:PATCH]
            resources: *stage
            phases: [update]
          - reason: Delete the stage
            actions: [apigateway:DELETE]
            resources: *stage
            phases: [delete]

      apigateway.services.k8s.aws/APIKey:
        fields_unseen: true
        needs:
          - reason: Read the API key on every reconcile
            actions: [apigateway:GET]
            resources: &api-key ["arn:${partition}:apigateway:${region}::/apikeys/*"]
          - reason: Create the API key
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apikeys"]
            phases: [create]
          - reason: Tag the new API key; the controller always adds tags of its own
            actions: [apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Fapikeys%2F*"
            phases: [create]
            source: tag-on-create
            inferred: true
          - reason: Keep the API key's tags up to date
            actions: [apigateway:DELETE, apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Fapikeys%2F*"
            phases: [update]
          - reason: Change the API key
            actions: [apigateway:PATCH]
            resources: *api-key
            phases: [update]
          - reason: Delete the API key
            actions: [apigateway:DELETE]
            resources: *api-key
            phases: [delete]

      apigateway.services.k8s.aws/VPCLink:
        fields_unseen: true
        needs:
          - reason: Read the VPC link on every reconcile
            actions: [apigateway:GET]
            resources: &vpc-link ["arn:${partition}:apigateway:${region}::/vpclinks/*"]
          - reason: Create the VPC link
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/vpclinks"]
            phases: [create]
          - reason: Tag the new VPC link; the controller always adds tags of its own
            actions: [apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Fvpclinks%2F*"
            phases: [create]
            source: tag-on-create
            inferred: true
          - reason: Keep the VPC link's tags up to date
            actions: [apigateway:DELETE, apigateway:PUT]
            resources:
              - "arn:${partition}:apigateway:${region}::/tags/arn%3A${partition}%3Aapigateway%3A${region}%3A%3A%2Fvpclinks%2F*"
            phases: [update]
          - reason: Change the VPC link
            actions: [apigateway:PATCH]
            resources: *vpc-link
            phases: [update]
          - reason: Delete the VPC link
            actions: [apigateway:DELETE]
            resources: *vpc-link
            phases: [delete]
          - reason: Let API Gateway offer the load balancer as an endpoint service
            actions:
              - ec2:CreateVpcEndpointServiceConfiguration
              - ec2:DescribeVpcEndpointServiceConfigurations
              - ec2:ModifyVpcEndpointServicePermissions
              - elasticloadbalancing:DescribeLoadBalancers
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint-service/*"]
            phases: [create]
            source: vpc-link
          - reason: Let API Gateway remove the endpoint service
            actions:
              - ec2:DeleteVpcEndpointServiceConfigurations
              - ec2:DescribeVpcEndpointServiceConfigurations
              - ec2:ModifyVpcEndpointServicePermissions
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint-service/*"]
            phases: [delete]
            source: vpc-link
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true
